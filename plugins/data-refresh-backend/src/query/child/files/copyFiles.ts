import { constants, createWriteStream } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { StagedTable } from '../../sources/files/StagedTable';
import { lineTooLong } from './csv/lines';
import { tidyLines } from './csv/tidyLines';
import { findFiles, type FoundFile } from './findFiles';
import { checkClosed } from './json/checkClosed';
import { badFile, type Copy } from './problems';
import { readText } from './readText';

/** How long a file must have gone unchanged before it counts as complete. */
const REST_MS = 3_000;
/** How often to wait for that. */
const ATTEMPTS = 4;

/**
 * Copies a table's files into the scratch folder, text as UTF-8. Every dataset
 * then sees the same rows, and DuckDB never touches the originals.
 */
export async function copyFiles(
  table: StagedTable,
  folder: string,
  signal: AbortSignal,
): Promise<Copy[]> {
  const files = await findFilesAtRest(table, signal);
  const copies: Copy[] = [];
  for (const file of files) {
    const path = join(folder, String(copies.length));
    await copy({ ...file, table }, path);
    copies.push({ name: file.name, path, table });
  }
  const changed = firstChange(files, await findFiles(table));
  if (changed) {
    throw stillWritten({ ...changed, table });
  }
  return copies;
}

async function copy(original: Copy, path: string): Promise<void> {
  const { format } = original.table;
  if (format === 'parquet' || format === 'xlsx') {
    await copyFile(original.path, path, constants.COPYFILE_FICLONE);
    return;
  }
  const text = readText(original);
  await pipeline(
    format === 'json'
      ? checkClosed(original, text)
      : tidyLines(text, line => lineTooLong(original, line)),
    createWriteStream(path),
  );
}

async function findFilesAtRest(
  table: StagedTable,
  signal: AbortSignal,
): Promise<FoundFile[]> {
  let files = await findFiles(table);
  for (let attempt = 1; ; attempt++) {
    const newest = files.reduce((at, file) => Math.max(at, file.changedAt), 0);
    // A file server's clock may be ahead of this one.
    const wait = Math.min(REST_MS, newest + REST_MS - Date.now());
    if (table.download || wait <= 0) {
      return files;
    }
    await sleep(wait, undefined, { signal });
    const later = await findFiles(table);
    const changed = firstChange(files, later);
    if (!changed) {
      return files;
    }
    if (attempt === ATTEMPTS) {
      throw stillWritten({ ...changed, table });
    }
    files = later;
  }
}

/** A file that was edited, added or removed between two listings. */
function firstChange(
  before: FoundFile[],
  after: FoundFile[],
): FoundFile | undefined {
  return (
    after.find((file, index) => file.version !== before[index]?.version) ??
    before[after.length]
  );
}

function stillWritten(file: Copy): Error {
  return badFile(
    file,
    'it is still being written. Refresh when it is complete, or have it written under another name and then renamed',
  );
}
