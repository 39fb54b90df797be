import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { badFile, type Copy } from './problems';

const UTF_16 = { when: 'If it is UTF-16', options: { encoding: 'utf-16' } };

/** Decodes a file, and fails rather than replace what it cannot decode. */
export async function* readText(file: Copy): AsyncIterable<string> {
  const { getBOMEncoding } = await import('@exodus/bytes/encoding-lite.js');
  const start = await buffer(createReadStream(file.path, { end: 2 }));
  const encoding = getBOMEncoding(start) ?? file.table.encoding ?? 'utf-8';
  const decoder = new TextDecoder(encoding, { fatal: true });

  async function decode(chunk?: Buffer): Promise<string> {
    let text: string;
    try {
      text = decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      const line = await firstLineWith('\ufffd', file, encoding);
      throw badFile(file, `line ${line} is not ${encoding} text`, [
        {
          when: 'If it was saved on Windows in a Western language; otherwise name its encoding',
          options: { encoding: 'windows-1252' },
        },
        UTF_16,
      ]);
    }
    if (text.includes('\0')) {
      const line = await firstLineWith('\0', file, encoding);
      throw badFile(
        file,
        `line ${line} holds a NUL, so the file is damaged or is not ${encoding} text`,
        [UTF_16],
      );
    }
    return text;
  }

  for await (const chunk of createReadStream(file.path)) {
    yield decode(chunk);
  }
  yield decode();
}

async function firstLineWith(
  character: string,
  file: Copy,
  encoding: string,
): Promise<number> {
  const decoder = new TextDecoder(encoding);
  let line = 1;
  for await (const chunk of createReadStream(file.path)) {
    const text = decoder.decode(chunk, { stream: true });
    line += text.split(character)[0].split('\n').length - 1;
    if (text.includes(character)) {
      break;
    }
  }
  return line;
}
