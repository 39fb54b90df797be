import type { Column } from 'backstage-plugin-data-refresh-common';
import type { Dialect } from 'backstage-plugin-data-refresh-node';
import { dateOfDay } from '../../../platform/time';
import type { Measurement } from '../../../query/measure/Measurement';
import {
  DAYS_KEPT,
  MAX_MEASURE_ROWS,
  measureSql,
  MOST_CATEGORIES,
  MOST_VALUES,
  PROBED_ROWS,
  toMeasurement,
} from '../../../query/measure/measureSql';
import type { MeasurePlan } from '../../../query/measure/planMeasures';
import { tableParts } from '../../../query/sources/dialects';
import { Unjudgeable, type Subject } from '../../checks/Subject';

function valueOf(dialect: Dialect, { name, type }: Column): string {
  // The name is as the warehouse stores it, and `identifier` may fold its case.
  const sql = dialect.table([{ name, quoted: true }]);
  return dialect.castable?.(sql, type) ?? sql;
}

/** What the warehouse knows of a table without reading it, if its dialect can ask. */
export async function readMetadata(
  subject: Subject,
  table: string,
): Promise<{ rows?: number; changedAt?: string }> {
  const sql = subject.dialect.tableMetadata?.(tableParts(table));
  const [row] = sql ? (await subject.query(sql)).rows : [];
  const { row_count: rows = null, changed_at: changedAt = null } = row ?? {};
  return {
    rows: rows === null ? undefined : Number(rows),
    changedAt: changedAt === null ? undefined : String(changedAt),
  };
}

export async function readColumns(subject: Subject): Promise<Column[]> {
  const { columns } = await subject.query(`select *\n${subject.from('1 = 0')}`);
  return columns;
}

/** The candidates that have few values in the table's first rows. */
export async function findCategories(
  subject: Subject,
  candidates: Column[],
): Promise<string[]> {
  if (candidates.length === 0) {
    return [];
  }
  const { dialect } = subject;
  const aliases = candidates.map((_, index) => dialect.alias(`k${index}`));
  const values = candidates.map(
    (column, index) =>
      `${dialect.cast(valueOf(dialect, column), 'text')} as ${aliases[index]}`,
  );
  const { rows } = await subject.query(
    [
      `select ${aliases.map(name => `count(distinct ${name}) as ${name}`).join(', ')}`,
      `from (select ${values.join(', ')} ${subject.from()} limit ${PROBED_ROWS}) first_rows`,
    ].join('\n'),
  );
  return candidates
    .filter((_, index) => Number(rows[0][`k${index}`]) <= MOST_VALUES)
    .map(({ name }) => name)
    .slice(0, MOST_CATEGORIES);
}

/** Has the warehouse measure a table in one query: all of it, or its days from `since` on. */
export async function measureTable(
  subject: Subject,
  plan: MeasurePlan & { columns: Column[] },
  today: number,
  since?: number,
): Promise<Measurement> {
  const { dialect } = subject;
  // Some types that are read as text cannot be grouped as they are.
  const identifier = (name: string): string => {
    const value = valueOf(
      dialect,
      plan.columns.find(each => each.name === name)!,
    );
    return plan.categories.includes(name) ? dialect.cast(value, 'text') : value;
  };
  const from = subject.from(
    since === undefined
      ? undefined
      : `${identifier(plan.time!)} >= ${dialect.literal('date', dateOfDay(since))}`,
  );
  const { rows, totalRows } = await subject.query(
    measureSql(
      plan,
      { ...dialect, identifier },
      { from, since: since ?? today - DAYS_KEPT, today },
    ),
    { rows: MAX_MEASURE_ROWS },
  );
  if (rows.length < totalRows) {
    throw new Unjudgeable('The table has too many measures to read back.');
  }
  return toMeasurement(plan, rows);
}
