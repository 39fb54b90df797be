// Finds lines in our copy of a CSV file, whose lines all end in \n.

import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { badFile, type Copy } from '../problems';

export const MAX_LINE_MB = 4;

const TAIL_BYTES = 256 * 1024;
const LINE_END = 10;

export function lineTooLong(file: Copy, line: number): Error {
  return badFile(file, `line ${line} is over ${MAX_LINE_MB} MB long`);
}

/** The last lines that hold more than delimiters, and the byte at which each starts. */
export async function lastLines(
  path: string,
  delimiter: string,
): Promise<{ text: string; start: number }[]> {
  const from = Math.max(0, (await stat(path)).size - TAIL_BYTES);
  const tail = await buffer(createReadStream(path, { start: from }));
  const lines = [];
  let start = from > 0 ? tail.indexOf(LINE_END) + 1 : 0;
  while (tail.includes(LINE_END, start)) {
    const end = tail.indexOf(LINE_END, start);
    const text = tail.toString('utf8', start, end);
    if (/[^ "]/.test(text.replaceAll(delimiter, ''))) {
      lines.push({ text, start: from + start });
    }
    start = end + 1;
  }
  return lines;
}

/** The number of the `count`th line below line `skip` that is not empty. */
export async function findLine(
  path: string,
  skip: number,
  count: number,
): Promise<number> {
  let line = 1;
  let left = count;
  let previous = LINE_END;
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    for (const byte of chunk) {
      if (byte === LINE_END) {
        line++;
      } else if (previous === LINE_END && line > skip && --left === 0) {
        return line;
      }
      previous = byte;
    }
  }
  return line;
}
