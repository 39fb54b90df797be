import { createReadStream } from 'node:fs';
import type { TableFile } from '../../sources/files/StagedTable';
import { badFile } from './Workspace';

/** Decodes a file, and fails rather than replace what it cannot decode. */
export async function* readText(
  file: TableFile,
  encoding = 'utf-8',
): AsyncIterable<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const advice =
    "Set the table's encoding option, for example to windows-1252 or utf-16";

  function decode(chunk?: Buffer): string {
    let text: string;
    try {
      text = decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw badFile(file, `it is not ${encoding} text. ${advice}`);
    }
    if (text.includes('\0')) {
      throw badFile(
        file,
        `it holds a NUL, so it is damaged or is not ${encoding} text. ${advice}`,
      );
    }
    return text;
  }

  for await (const chunk of createReadStream(file.path)) {
    yield decode(chunk);
  }
  yield decode();
}
