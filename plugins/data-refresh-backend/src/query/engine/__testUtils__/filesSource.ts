import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mockServices } from '@backstage/backend-test-utils';
import { MB, testSource } from './testEngine';
import type { QueriedSource } from '../../sources/Source';
import { createFilesSourceType } from '../../sources/files/createFilesSourceType';

export const filesType = createFilesSourceType({
  urlReader: mockServices.urlReader.mock(),
  maxDownloadSize: MB,
});

/** Writes a file that looks an hour old, so that no run waits for it to be complete. */
export function writeSettled(path: string, content: string | Uint8Array): void {
  writeFileSync(path, content);
  const anHourAgo = new Date(Date.now() - 3_600_000);
  utimesSync(path, anHourAgo, anHourAgo);
}

/** Writes files, and declares all of them as the table `t`. */
export function filesSource(
  folder: string,
  files: Record<string, string | Uint8Array>,
  options: object = {},
): QueriedSource {
  for (const [name, content] of Object.entries(files)) {
    writeSettled(join(folder, name), content);
  }
  const extension = Object.keys(files)[0].split('.').pop();
  const t = { path: join(folder, `*.${extension}`), ...options };
  return testSource(filesType, { tables: { t } });
}
