import { MAX_LINE_MB } from './lines';

/**
 * Makes every line end \n and empties lines that hold only spaces, as DuckDB
 * refuses mixed line ends and takes such a line for a ragged row. It also
 * misreads a line that is far too long, so this throws what `tooLong` gives.
 */
export async function* tidyLines(
  chunks: AsyncIterable<string>,
  tooLong: (line: number) => Error,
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
  let line = 1;
  for await (const chunk of chunks) {
    const end =
      Math.max(chunk.lastIndexOf('\n'), chunk.slice(0, -1).lastIndexOf('\r')) +
      1;
    if (end > 0) {
      const lines = tidy(held + chunk.slice(0, end));
      line += lines.split('\n').length - 1;
      held = '';
      yield lines;
    }
    held += chunk.slice(end);
    if (held.length > MAX_LINE_MB * 1024 ** 2) {
      throw tooLong(line);
    }
  }
  yield tidy(held && `${held}\n`);
}
