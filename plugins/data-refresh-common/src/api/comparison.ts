import { z } from 'zod';
import { columnSchema } from './data';
import { count } from './parts';

const row = z.record(z.string(), z.unknown());

function someOf<T>(item: z.ZodType<T>) {
  return z.object({
    total: count,
    rows: z.array(item).describe('The page that `limit` and `offset` give'),
  });
}

export const comparisonSchema = z
  .object({
    from: z.string().describe('A run id'),
    to: z.string(),
    columns: z.object({
      added: z.array(columnSchema),
      removed: z.array(columnSchema),
      retyped: z.array(
        z.object({ name: z.string(), from: z.string(), to: z.string() }),
      ),
      shared: z.array(columnSchema).describe('Rows are compared on these'),
    }),
    key: z
      .array(z.string())
      .nullable()
      .describe('From a grain check, if it holds in both runs'),
    added: someOf(row),
    removed: someOf(row),
    changed: someOf(z.object({ before: row, after: row }))
      .nullable()
      .describe('Without a key, a changed row counts as removed and added'),
  })
  .meta({ id: 'Comparison' });

/**
 * How one dataset differs between two runs.
 *
 * @public
 */
export type Comparison = z.infer<typeof comparisonSchema>;

const datasetChangeSchema = z.enum(['same', 'changed', 'added', 'removed']);

export type DatasetChange = z.infer<typeof datasetChangeSchema>;

export const runComparisonSchema = z
  .object({
    from: z.string().describe('A run id'),
    to: z.string(),
    datasets: z
      .array(z.object({ name: z.string(), change: datasetChangeSchema }))
      .describe('Those of either run'),
  })
  .meta({ id: 'RunComparison' });

/**
 * Which datasets differ between two runs.
 *
 * @public
 */
export type RunComparison = z.infer<typeof runComparisonSchema>;
