import { join } from 'node:path';
import type { UrlReaderService } from '@backstage/backend-plugin-api';
import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';
import { mayRead } from '../mayRead';
import { download } from './download';
import {
  filesSettingsSchema,
  isUrl,
  type FilesSettings,
} from './filesSettings';
import { tableId } from './readings';
import type { StagedTable } from './StagedTable';

export function createFilesSourceType(options: {
  urlReader: UrlReaderService;
  /** In bytes, for each file. */
  maxDownloadSize: number;
}): QuerySourceType<FilesSettings> {
  return {
    type: 'files',
    dialect: 'duckdb',
    settingsSchema: filesSettingsSchema,
    driverPath:
      require.resolve('backstage-plugin-data-refresh-backend/files-driver'),

    probes: ({ tables }) =>
      Object.keys(tables).map(name => ({
        name,
        sql: `select count(*) from "${name}"`,
      })),
    secrets: ({ tables }) =>
      Object.values(tables)
        .filter(({ path }) => isUrl(path))
        .flatMap(({ path }) => secretsOf(path)),

    async stage({ tables }, { datasets, directory, signal }) {
      const staged: StagedTable[] = [];
      for (const [name, table] of Object.entries(tables)) {
        const id = tableId(table);
        if (!isUrl(table.path)) {
          staged.push({ ...table, name, id });
          continue;
        }
        const fetched = mayRead(datasets, name)
          ? await download(table.path, {
              urlReader: options.urlReader,
              maxDownloadSize: options.maxDownloadSize,
              target: join(directory, `download-${staged.length}`),
              signal,
            })
          : undefined;
        // The URL may hold a token, which the child does not need.
        staged.push({ ...table, name, id, path: '', download: fetched });
      }
      return staged;
    },
  };
}

function secretsOf(text: string): string[] {
  const { hostname, username, password, searchParams } = new URL(text);
  // Shorter values, as in ?raw=1, are not tokens and would garble messages.
  const tokens = [...searchParams.values()].filter(value => value.length >= 8);
  return [text, hostname, username, password, ...tokens].filter(Boolean);
}
