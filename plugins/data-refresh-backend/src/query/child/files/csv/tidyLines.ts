/** No line may be this long, so there is no need to wait for its end. */
const MOST_HELD = 8 * 1024 ** 2;

/**
 * Makes every line end \n and empties lines that hold only spaces, as DuckDB
 * refuses mixed line ends and takes such a line for a ragged row.
 */
export async function* tidyLines(
  chunks: AsyncIterable<string>,
): AsyncIterable<string> {
  let quoted = false;
  function tidy(lines: string): string {
    return lines
      .replace(/\r\n?/g, '\n')
      .replace(/"|(?<![^\n])[ \t]+(?=\n)/g, match => {
        quoted = match === '"' ? !quoted : quoted;
        return match === '"' || quoted ? match : '';
      });
  }

  // The last line of a chunk may go on in the next, and so may a \r at its end.
  let held = '';
  for await (const chunk of chunks) {
    const end =
      Math.max(chunk.lastIndexOf('\n'), chunk.slice(0, -1).lastIndexOf('\r')) +
      1;
    if (end > 0 || held.length > MOST_HELD) {
      yield tidy(held + chunk.slice(0, end));
      held = '';
    }
    held += chunk.slice(end);
  }
  yield tidy(held && `${held}\n`);
}
