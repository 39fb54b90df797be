import { constants } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import glob from 'fast-glob';
import type { StagedTable, TableFile } from '../../sources/files/StagedTable';

export interface FoundFile extends TableFile {
  changedAt: number;
  /** Differs after any edit. */
  version: string;
}

/** Lists a table's files as they are now, in order. */
export async function findFiles(table: StagedTable): Promise<FoundFile[]> {
  const { download, base, path: pattern } = table;
  if (download && 'failure' in download) {
    const { class: failureClass, message, code } = download.failure;
    throw new SourceError(failureClass, message, { code });
  }
  if (download) {
    return [await examine(download.file)];
  }

  // A name such as "Sales (1).csv" is a file before it is a pattern.
  const literal = resolve(base, pattern);
  const paths = (await stat(literal).catch(() => undefined))?.isFile()
    ? [literal]
    : await glob(pattern.replace(/[()]/g, '\\$&'), {
        cwd: base,
        absolute: true,
      }).catch(error => Promise.reject(unreadable(basename(pattern), error)));
  const files = paths
    .sort()
    .map(path => ({ name: basename(path), path }))
    // Excel keeps such a file beside a workbook that is open.
    .filter(({ name }) => !name.startsWith('~$'));
  if (files.length === 0) {
    throw new SourceError(
      'schema_drift',
      `Table "${table.name}" has no file: nothing matches ${basename(pattern)}`,
    );
  }
  return Promise.all(files.map(examine));
}

async function examine(file: TableFile): Promise<FoundFile> {
  try {
    await access(file.path, constants.R_OK);
    const { ino, size, mtimeMs } = await stat(file.path);
    const version = [file.path, ino, size, mtimeMs].join();
    return { ...file, changedAt: mtimeMs, version };
  } catch (error) {
    throw unreadable(file.name, error as NodeJS.ErrnoException);
  }
}

function unreadable(
  name: string,
  { code }: NodeJS.ErrnoException,
): SourceError {
  return new SourceError(
    code === 'ENOENT' ? 'schema_drift' : 'query_error',
    `${name} cannot be read (${code})`,
  );
}
