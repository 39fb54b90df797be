import { DuckDBTypeId, type DuckDBConnection } from '@duckdb/node-api';
import { standardDialect } from 'backstage-plugin-data-refresh-node/driver';
import type { Measurement } from '../measure/Measurement';
import {
  DAYS_KEPT,
  measureSql,
  MOST_CATEGORIES,
  MOST_VALUES,
  PROBED_ROWS,
  toMeasurement,
} from '../measure/measureSql';
import { kindOf, planMeasures } from '../measure/planMeasures';
import { localDate } from './localDate';
import type { StoredTable } from './openParquet';

export const LONGEST_VALUE = 100;

/** Measures a dataset that has just been stored, for its monitors. */
export async function measureFile(
  duckdb: DuckDBConnection,
  { from, columns }: StoredTable,
  today: number,
  zone: string,
): Promise<Measurement> {
  const cells = new Map(columns.map(({ name, cell }) => [name, cell]));
  const identifier = (name: string): string => cells.get(name)!;
  const plan = planMeasures(
    columns.map(column =>
      // Times that Parquet cannot hold are stored as text, which has no days.
      kindOf(column) === 'date' &&
      column.cellType.typeId === DuckDBTypeId.VARCHAR
        ? { ...column, type: 'unreadable' }
        : column,
    ),
  );

  if (plan.categories.length > 0) {
    const probes = plan.categories
      .map(identifier)
      .map(
        cell =>
          `count(DISTINCT hash(${cell})) <= ${MOST_VALUES + 1} AND max(length(${cell}::VARCHAR)) <= ${LONGEST_VALUE}`,
      );
    const [isFew] = (
      await duckdb.runAndReadAll(
        `SELECT ${probes.join()} FROM (FROM ${from} LIMIT ${PROBED_ROWS})`,
      )
    ).getRows();
    plan.categories = plan.categories
      .filter((_, index) => isFew[index])
      .slice(0, MOST_CATEGORIES);
  }

  const since = today - DAYS_KEPT;
  const isZoned =
    columns.find(({ name }) => name === plan.time)?.cellType.typeId ===
    DuckDBTypeId.TIMESTAMP_TZ;
  const cast: typeof standardDialect.cast = (sql, type) =>
    type === 'date' && isZoned
      ? localDate(sql, zone, since, today)
      : standardDialect.cast(sql, type);
  const reader = await duckdb.runAndReadAll(
    measureSql(
      plan,
      { ...standardDialect, identifier, cast },
      { from: `from ${from}`, since, today },
    ),
  );
  return toMeasurement(plan, reader.getRowObjects());
}
