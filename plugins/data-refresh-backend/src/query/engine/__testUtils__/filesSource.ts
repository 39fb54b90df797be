import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mockServices } from '@backstage/backend-test-utils';
import { MB, testSource } from './testEngine';
import type { QueriedSource } from '../../sources/Source';
import { createFilesSourceType } from '../../sources/files/createFilesSourceType';

export const filesType = createFilesSourceType({
  urlReader: mockServices.urlReader.mock(),
  maxDownloadSize: MB,
});

/** Writes files, and declares all of them as the table `t`. */
export function filesSource(
  folder: string,
  files: Record<string, string | Buffer>,
  options: object = {},
): QueriedSource {
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), content);
  }
  const extension = Object.keys(files)[0].split('.').pop();
  const t = { path: join(folder, `*.${extension}`), ...options };
  return testSource(filesType, { tables: { t } });
}
