/**
 * Makes every line end \n and empties lines that hold only spaces, as DuckDB
 * refuses mixed line ends and takes such a line for a ragged row.
 */
export async function* tidyLines(
  chunks: AsyncIterable<string>,
): AsyncIterable<string> {
  let quoted = false;
  function tidy(text: string): string {
    return text.replace(/\r\n?/g, '\n').replace(/"|\n[ \t]+(?=\n)/g, match => {
      quoted = match === '"' ? !quoted : quoted;
      return match === '"' || quoted ? match : '\n';
    });
  }

  // White space at the end of a chunk may go on in the next.
  let held = '';
  for await (const chunk of chunks) {
    const text = held + chunk;
    const settled = text.trimEnd();
    held = text.slice(settled.length);
    yield tidy(settled);
  }
  yield tidy(/[\r\n]$/.test(held) ? held : `${held}\n`);
}
