import { join } from 'node:path';
import type { UrlReaderService } from '@backstage/backend-plugin-api';
import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';
import { download } from './download';
import {
  filesSettingsSchema,
  isUrl,
  type FilesSettings,
} from './filesSettings';
import type { StagedTable } from './StagedTable';

export function createFilesSourceType(options: {
  urlReader: UrlReaderService;
  /** Bytes a file. */
  maxDownloadSize: number;
}): QuerySourceType<FilesSettings> {
  return {
    type: 'files',
    settingsSchema: filesSettingsSchema,
    driverPath:
      require.resolve('backstage-plugin-data-refresh-backend/files-driver'),

    secrets: ({ tables }) =>
      Object.values(tables)
        .filter(({ path }) => isUrl(path))
        .flatMap(({ path }) => secretsOf(path)),

    async stage({ tables }, { datasets, directory, signal }) {
      const sql = datasets.map(dataset => dataset.sql.toLowerCase()).join('\n');
      const staged: StagedTable[] = [];
      for (const [name, table] of Object.entries(tables)) {
        if (!isUrl(table.path)) {
          staged.push({ ...table, name });
          continue;
        }
        // Only DuckDB knows which tables a query reads, but it must name them.
        const fetched = mentions(sql, name.toLowerCase())
          ? await download(table.path, {
              ...options,
              target: join(directory, `download-${staged.length}`),
              signal,
            })
          : undefined;
        // The URL may hold a token, which the child has no need of.
        staged.push({ ...table, name, path: '', download: fetched });
      }
      return staged;
    },
  };
}

function mentions(sql: string, name: string): boolean {
  return new RegExp(`(?<!\\w)${name}(?!\\w)`).test(sql);
}

function secretsOf(text: string): string[] {
  const { hostname, username, password, searchParams } = new URL(text);
  // Shorter values, as in ?raw=1, are no tokens and would garble messages.
  const tokens = [...searchParams.values()].filter(value => value.length >= 8);
  return [text, hostname, username, password, ...tokens].filter(Boolean);
}
