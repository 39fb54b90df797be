import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import {
  mapping,
  readersSchema,
} from 'backstage-plugin-data-refresh-common/internal';
import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';
import { mayRead } from '../../query/sources/mayRead';
import {
  TABLES_DRIVER,
  type StagedFile,
} from '../../query/sources/tables/StagedFile';
import { SELF_TABLES, type Portal } from './tables';

/** DuckDB SQL over the portal itself, which sees past catalog permissions. */
export function createSelfSourceType(
  portal: Portal,
): QuerySourceType<{ readers: string[] }> {
  return {
    type: 'self',
    dialect: 'duckdb',
    settingsSchema: mapping({ readers: readersSchema('default').default([]) }),
    driverPath: require.resolve(TABLES_DRIVER),
    readers: settings => settings.readers,
    secrets: () => [],

    async stage(_, { datasets, directory, signal }) {
      const files: StagedFile[] = [];
      for (const [name, table] of Object.entries(SELF_TABLES)) {
        const path = join(directory, `${name}.jsonl`);
        const pages = mayRead(datasets, name) ? table.pages(portal) : [];
        await pipeline(
          async function* lines() {
            for await (const page of pages) {
              yield page.map(row => `${JSON.stringify(row)}\n`).join('');
            }
          },
          createWriteStream(path),
          { signal },
        );

        files.push({ name, path, format: 'jsonl', columns: table.columns });
      }
      return files;
    },
  };
}
