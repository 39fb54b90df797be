import type { DatasetQuery } from 'backstage-plugin-data-refresh-node';
import { escapeRegExp } from 'lodash';

/** Only DuckDB knows which tables a query reads, but the query must name them. */
export function mayRead(datasets: DatasetQuery[], table: string): boolean {
  const name = new RegExp(`(?<!\\w)${escapeRegExp(table)}(?!\\w)`, 'i');
  return datasets.some(({ sql }) => name.test(sql));
}
