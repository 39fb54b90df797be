import { link } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { QueriedSource } from '../Source';
import { TABLES_DRIVER, type StagedFile } from './StagedFile';

/** A dataset's Parquet file in the scratch folder. */
export type LocalDataset = Omit<StagedFile, 'format'>;

/** A source whose tables are some datasets, and nothing else. */
export function sourceOver(
  name: string,
  datasets: LocalDataset[],
  timezone: string,
): QueriedSource {
  return {
    kind: 'queried',
    name,
    timezone,
    local: true,
    settings: {},
    allows: () => true,
    type: {
      type: 'datasets',
      dialect: 'duckdb',
      settingsSchema: z.unknown(),
      driverPath: require.resolve(TABLES_DRIVER),
      secrets: () => [],
      stage: (_, { directory }) =>
        Promise.all(
          datasets.map(async (dataset, index): Promise<StagedFile> => {
            const path = join(directory, `table-${index}.parquet`);
            await link(dataset.path, path);
            const { columns } = dataset;
            return { name: dataset.name, path, format: 'parquet', columns };
          }),
        ),
    },
  };
}
