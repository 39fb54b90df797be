import { intersection } from 'lodash';
import { DAY } from '../../platform/time';
import { nullsKey, ROWS, type Values } from '../../query/measure/Measurement';
import { kindOf } from '../../query/measure/planMeasures';
import {
  findingOf,
  type Deviation,
  type Memory,
  type MonitorFinding,
  type Observation,
} from './Learned';
import { formatAmount, formatRows } from './sentences';

/** With fewer rows or values, having none or having no repeat can be chance. */
const ENOUGH = 10;
/** Losing this many rows at once is a failure, even if the dataset was once small. */
const MANY = 100;
/** Runs are held only after a month and its end have been seen, since a backlog may empty once a month. */
const HOLD_AFTER = 35 * DAY;

/** The key of a deviation that is about no column. No column has an empty name. */
export const NO_ROWS = '';

/** What a monitor found, and what it remembers from now on. */
export interface Judged<T> {
  finding?: MonitorFinding;
  memory: T;
}

export function rowsOf({ rows, measurement }: Observation): number | undefined {
  return rows ?? measurement?.total[ROWS];
}

function failure(key: string, sentence: string): Deviation {
  return { state: 'failed', key, sentence };
}

/** Fails when a column is gone, or is of another kind. */
export function judgeColumns(
  before: Memory['columns'],
  seen: Observation,
): Judged<Memory['columns']> {
  const { reading, measurement } = seen;
  const was = new Map(
    before?.known.map(({ name, kind }) => [
      name,
      before.reading === reading ? kind : undefined,
    ]),
  );
  const present = new Map(
    seen.columns.map(column => {
      // A file's column with no values is read as text, whatever it was.
      const isBlank =
        rowsOf(seen) === 0 || measurement?.total[nullsKey(column.name)] === 1;
      return [column.name, isBlank ? was.get(column.name) : kindOf(column)];
    }),
  );
  const deviations = [...was].flatMap(([name, kind]) => {
    if (!present.has(name)) {
      return failure(name, `Column ${name} is gone.`);
    }
    return kind && kind !== present.get(name)
      ? failure(
          name,
          `Column ${name} is ${present.get(name)}, and was ${kind}.`,
        )
      : [];
  });
  deviations.forEach(({ key }) => present.set(key, was.get(key)));

  const hasFailed = deviations.length > 0;
  return {
    finding: {
      ...findingOf(deviations, !!before),
      holds: hasFailed && !before?.edited,
    },
    memory: {
      reading,
      known: [...present].map(([name, kind]) => ({ name, kind })),
      edited: (hasFailed && before?.edited) || undefined,
    },
  };
}

function filledColumns({ columns }: Observation, total: Values): string[] {
  return columns.flatMap(({ name }) => {
    const share = total[nullsKey(name)];
    return share === 0 || (1 - share) * total[ROWS] >= ENOUGH ? name : [];
  });
}

/** Fails when there are no rows, or a column has no values, and there always were. `isNewDay`: its rows are counted from a midnight that has just passed. */
export function judgeEmptied(
  { emptied: before, failed }: Memory,
  seen: Observation,
  isNewDay: boolean,
): Judged<Memory['emptied']> {
  const rows = rowsOf(seen);
  const { now, measurement } = seen;
  // Only a measurement can show that an emptied column has values again.
  const isUnproven =
    rows !== 0 && !measurement && failed.emptied?.some(key => key !== NO_ROWS);
  if (rows === undefined || seen.recentOnly || isUnproven) {
    return { memory: before };
  }
  const mayBeEmpty = seen.mayBeEmpty || isNewDay;
  const found = (deviations: Deviation[]): MonitorFinding => ({
    ...findingOf(deviations, !!before),
    holds: deviations.length > 0 && now - before!.since >= HOLD_AFTER,
  });
  if (
    rows === 0 &&
    before &&
    !before.clears &&
    !mayBeEmpty &&
    (before.fewest >= ENOUGH || before.last >= MANY)
  ) {
    const sentence = `0 rows, and ${formatAmount(before.last)} before.`;
    return { finding: found([failure(NO_ROWS, sentence)]), memory: before };
  }

  const total = rows > 0 ? measurement?.total : undefined;
  const blank = (before?.filled ?? []).filter(
    name => total?.[nullsKey(name)] === 1,
  );
  // A few rows can all lack a value by chance, unless there are always that many, as in a table of totals.
  const isSure = rows >= ENOUGH || (!before?.varies && rows === before?.last);
  const emptied = isSure ? blank : intersection(blank, failed.emptied);
  const filled = total && filledColumns(seen, total);
  return {
    finding: found(
      emptied.map(name =>
        failure(name, `Column ${name} is NULL in all of ${formatRows(rows)}.`),
      ),
    ),
    memory: {
      since: before?.since ?? now,
      fewest: Math.min(before?.fewest ?? rows, rows),
      last: rows,
      varies: before?.varies || (!!before && rows !== before.last),
      clears:
        before?.clears || (rows === 0 && !seen.mayBeEmpty && !!before?.last),
      filled: filled
        ? [...intersection(before?.filled ?? filled, filled), ...emptied]
        : before?.filled,
    },
  };
}

/** Fails when the first column that was always unique has a value twice. Later columns may have been unique by chance. */
export function judgeKeys(
  before: Memory['keys'],
  { measurement }: Observation,
): Judged<Memory['keys']> {
  const { repeats = [], total } = measurement ?? {};
  if (repeats.length === 0 || total![ROWS] === 0) {
    return { memory: before };
  }
  const unique = repeats.flatMap(each => (each.count === 0 ? each.column : []));
  if (!before) {
    const memory = total![ROWS] >= ENOUGH ? unique : undefined;
    return { finding: findingOf([], false), memory };
  }
  // A key that has left the data must not keep the next from being watched.
  const key = before.find(name => repeats.some(each => each.column === name));
  const repeated = repeats.filter(
    ({ column, count }) => column === key && count > 0,
  );
  return {
    finding: findingOf(
      repeated.map(({ column, count }) =>
        failure(
          column,
          `${column}: ${formatRows(count)} repeated, usually none.`,
        ),
      ),
    ),
    memory:
      repeated.length > 0
        ? before
        : before.filter((name, index) => index === 0 || unique.includes(name)),
  };
}
