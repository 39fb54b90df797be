import { z } from 'zod';
import { count, instant } from './parts';

/** The response header in which the data route gives the dashboard's verdict. */
export const VERDICT_HEADER = 'X-Data-Refresh-Verdict';

export const DATA_FORMATS = ['json', 'csv', 'parquet'] as const;
export type DataFormat = (typeof DATA_FORMATS)[number];

export const columnSchema = z.object({ name: z.string(), type: z.string() });

/** @public */
export type Column = z.infer<typeof columnSchema>;

export const datasetRowsSchema = z
  .object({
    columns: z.array(columnSchema),
    rows: z
      .array(z.record(z.string(), z.unknown()))
      .describe(
        'Decimals, non-finite floats and integers that a double cannot hold are strings',
      ),
    totalRows: count.describe(
      'How many rows pass `filter` and `search`, on all pages',
    ),
    runId: z.string(),
    refreshedAt: instant,
  })
  .meta({ id: 'DatasetRows' });

/** @public */
export type DatasetRows = z.infer<typeof datasetRowsSchema>;
