import type { DuckDBConnection } from '@duckdb/node-api';
import type { CompareRequest } from '../../engine/Engine';
import { alignColumns } from './alignColumns';
import { openStored, type StoredColumn } from '../openParquet';

/**
 * What is in the tables `added`, `removed` and `changed`. The first two have
 * the cells c0, c1 and so on. `changed` also has old0, old1 and so on.
 */
export interface Differences {
  columns: StoredColumn[];
  key?: StoredColumn[];
}

/** Makes the views `earlier` and `later` of the columns that both sides have. */
async function openSides(
  duckdb: DuckDBConnection,
  { from, to }: Pick<CompareRequest, 'from' | 'to'>,
): Promise<StoredColumn[]> {
  const before = await openStored(duckdb, (from ?? to)!);
  const after = await openStored(duckdb, (to ?? from)!);
  const pairs = after.columns.flatMap(column => {
    const old = before.columns.find(({ name }) => name === column.name);
    return old ? [alignColumns(old, column)] : [];
  });
  const sides = [
    { view: 'earlier', table: before, exists: Boolean(from) },
    { view: 'later', table: after, exists: Boolean(to) },
  ];
  for (const [side, { view, table, exists }] of sides.entries()) {
    // With no column in common, every row differs.
    const cells =
      pairs.length > 0 ? pairs.map(pair => pair[side].cell) : [side];
    await duckdb.run(
      `CREATE VIEW ${view}(${cells.map((_, i) => `c${i}`).join()}) AS
       SELECT ${cells.join()} FROM ${table.from} WHERE ${exists}`,
    );
  }
  return pairs.map(([, column], index) => ({ ...column, cell: `c${index}` }));
}

/** The first of `keys` that no two rows of a side share. */
async function findKey(
  duckdb: DuckDBConnection,
  columns: StoredColumn[],
  keys: string[][],
): Promise<StoredColumn[] | undefined> {
  for (const names of keys) {
    const key = names.flatMap(wanted =>
      columns.filter(({ name }) => name.toLowerCase() === wanted.toLowerCase()),
    );
    const repeatsIn = (view: string): string =>
      `SELECT 1 FROM ${view} GROUP BY ${key.map(({ cell }) => cell).join()} HAVING count(*) > 1`;
    if (key.length === names.length) {
      const repeats = await duckdb.runAndReadAll(
        `${repeatsIn('earlier')} UNION ALL ${repeatsIn('later')} LIMIT 1`,
      );
      if (repeats.currentRowCount === 0) {
        return key;
      }
    }
  }
  return undefined;
}

function same(columns: StoredColumn[]): string {
  return columns
    .map(({ cell }) => `earlier.${cell} IS NOT DISTINCT FROM later.${cell}`)
    .join(' AND ');
}

export async function findDifferences(
  duckdb: DuckDBConnection,
  request: Pick<CompareRequest, 'from' | 'to' | 'keys'>,
): Promise<Differences> {
  const columns = await openSides(duckdb, request);
  const key = await findKey(duckdb, columns, request.keys);
  if (!key) {
    await duckdb.run(`
      CREATE TABLE added AS FROM later EXCEPT ALL FROM earlier;
      CREATE TABLE removed AS FROM earlier EXCEPT ALL FROM later`);
    return { columns };
  }
  const old = columns.map(({ cell }, i) => `earlier.${cell} AS old${i}`);
  await duckdb.run(`
    CREATE TABLE added AS FROM later ANTI JOIN earlier ON ${same(key)};
    CREATE TABLE removed AS FROM earlier ANTI JOIN later ON ${same(key)};
    CREATE TABLE changed AS SELECT later.*, ${old.join()}
      FROM earlier JOIN later ON ${same(key)} WHERE NOT (${same(columns)})`);
  return { columns, key };
}
