import { constants, createWriteStream } from 'node:fs';
import { access, copyFile, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import glob from 'fast-glob';
import { tidyLines } from './csv/tidyLines';
import { readText } from './readText';
import type { StagedTable, TableFile } from '../../sources/files/StagedTable';
import { badFile } from './Workspace';

/**
 * Copies a table's files into the scratch folder, text as UTF-8. Every dataset
 * then sees the same rows, and DuckDB never touches the originals.
 */
export async function copyFiles(
  table: StagedTable,
  folder: string,
): Promise<TableFile[]> {
  const copies: TableFile[] = [];
  for (const file of await findFiles(table)) {
    const path = join(folder, String(copies.length));
    const before = await versionOf(file);
    if (table.format === 'parquet') {
      await copyFile(file.path, path, constants.COPYFILE_FICLONE);
    } else {
      const text = readText(file, table.encoding);
      const content = table.format === 'json' ? text : tidyLines(text);
      await pipeline(content, createWriteStream(path));
    }
    if (before !== (await versionOf(file))) {
      throw badFile(file, 'it was being written while it was read');
    }
    copies.push({ name: file.name, path });
  }
  return copies;
}

async function findFiles(table: StagedTable): Promise<TableFile[]> {
  const { download, base, path: pattern } = table;
  if (download && 'failure' in download) {
    const { class: failureClass, message, code } = download.failure;
    throw new SourceError(failureClass, message, { code });
  }
  if (download) {
    return [download.file];
  }

  // A name such as "Sales (1).csv" is a file before it is a pattern.
  const literal = resolve(base, pattern);
  const paths = (await stat(literal).catch(() => undefined))?.isFile()
    ? [literal]
    : await glob(pattern.replace(/[()]/g, '\\$&'), {
        cwd: base,
        absolute: true,
      }).catch(error =>
        Promise.reject(unreadable({ name: basename(pattern) }, error)),
      );
  if (paths.length === 0) {
    throw new SourceError(
      'schema_drift',
      `Table "${table.name}" has no file: nothing matches ${basename(pattern)}`,
    );
  }
  return paths.sort().map(path => ({ name: basename(path), path }));
}

async function versionOf(file: TableFile): Promise<string> {
  try {
    await access(file.path, constants.R_OK);
    const { ino, size, mtimeMs } = await stat(file.path);
    return [ino, size, mtimeMs].join();
  } catch (error) {
    throw unreadable(file, error as NodeJS.ErrnoException);
  }
}

function unreadable(
  { name }: { name: string },
  { code }: NodeJS.ErrnoException,
): SourceError {
  return new SourceError(
    code === 'ENOENT' ? 'schema_drift' : 'query_error',
    `${name} cannot be read (${code})`,
  );
}
