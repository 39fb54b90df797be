import type { Column } from 'backstage-plugin-data-refresh-common';
import { isEqual } from 'lodash';
import { hashOf } from '../../../platform/hashOf';
import { DAY, dayOf } from '../../../platform/time';
import { ROWS } from '../../../query/measure/Measurement';
import { planMeasures } from '../../../query/measure/planMeasures';
import { isTemporal, type Subject } from '../../checks/Subject';
import { firstDayNeeded } from '../judgeDays';
import type { Learned, Observation } from '../Learned';
import type { Look } from './Look';
import {
  findCategories,
  measureTable,
  readColumns,
  readMetadata,
} from './tableQueries';

/** A smaller table costs nothing to read whole, which also shows changes to its older rows. */
const LARGE = 10_000;
/** With fewer rows, any column can have few values. */
const ENOUGH_FOR_CATEGORIES = 100;

export interface TableReading {
  subject: Subject;
  table: string;
  scan: boolean;
  query: string;
  learned: Learned;
  /** Absent if it was of another query. */
  last?: Look;
  /** Asked just before any row is read. */
  mayScan(): Promise<boolean>;
}

export interface Observed {
  seen: Pick<
    Observation,
    | 'columns'
    | 'measurement'
    | 'fingerprint'
    | 'recentOnly'
    | 'unchanged'
    | 'unread'
  >;
  /** Absent if `mayScan` refused. */
  look?: Look;
}

type Metadata = Awaited<ReturnType<typeof readMetadata>>;

function todayOf({ now, timezone }: Subject): number {
  return dayOf(now, timezone);
}

function hasDailyHistory({ learned, subject, last }: TableReading): boolean {
  const { daily, zone, query } = learned.memory ?? {};
  return !!daily && zone === subject.timezone && query === last?.query;
}

/** Whether the older days are known, and no failure needs the whole table to pass again. */
function isRecentEnough(reading: TableReading, { rows }: Metadata): boolean {
  const { memory, samples } = reading.learned;
  const known = reading.last?.rows ?? 0;
  return (
    hasDailyHistory(reading) &&
    known >= LARGE &&
    (rows ?? known) >= known / 2 &&
    !memory!.failed.keys &&
    !memory!.failed.emptied &&
    !samples.findLast(({ per }) => per === 'run')?.failed
  );
}

/** A table that has not changed is judged from its stored days, since one of them may have ended. */
function asBefore(reading: TableReading, look: Look): Observed {
  const { learned, subject } = reading;
  const { columns, fingerprint } = look;
  const since = firstDayNeeded(learned, todayOf(subject));
  const days = learned.samples
    .filter(({ per, at }) => per === 'day' && at >= since * DAY)
    .map(({ at, values }) => ({ day: at / DAY, values }))
    .filter(({ values }) => values[ROWS] > 0);
  const stored = hasDailyHistory(reading) &&
    days.length > 0 && {
      recentOnly: true,
      measurement: { total: days[0].values, days, repeats: [] },
    };
  return { seen: { columns, fingerprint, unchanged: true, ...stored }, look };
}

function fromMetadata(
  { query }: TableReading,
  columns: Column[],
  { rows, changedAt }: Metadata,
): Observed {
  const measurement =
    rows === undefined
      ? undefined
      : { total: { [ROWS]: rows }, days: [], repeats: [] };
  return {
    seen: { columns, measurement, fingerprint: changedAt },
    look: { query, columns, rows, changedAt, fingerprint: changedAt },
  };
}

async function fromScan(
  reading: TableReading,
  columns: Column[],
  metadata: Metadata,
): Promise<Observed> {
  const { subject, query, learned, last } = reading;
  const proposed = planMeasures(columns);
  const hasSameColumns = isEqual(last?.columns, columns);
  const categories =
    hasSameColumns && (last?.rows ?? 0) >= ENOUGH_FOR_CATEGORIES
      ? last!.categories!
      : await findCategories(
          subject,
          columns.filter(({ name }) => proposed.categories.includes(name)),
        );
  // A new column must not move the rows to other days.
  const time =
    columns.find(each => each.name === last?.time && isTemporal(each))?.name ??
    proposed.time;

  const today = todayOf(subject);
  const plan = { ...proposed, columns, time, categories };
  const recent =
    time && time === last?.time && isRecentEnough(reading, metadata)
      ? await measureTable(subject, plan, today, firstDayNeeded(learned, today))
      : undefined;
  // Without recent rows, only the whole table shows whether it has been emptied.
  const recentOnly = !!recent?.total[ROWS];
  const measurement = recentOnly
    ? recent!
    : await measureTable(subject, plan, today);
  const { total } = measurement;
  const fingerprint = recentOnly
    ? undefined
    : hashOf(Object.entries(total).sort());
  return {
    seen: { columns, measurement, fingerprint, recentOnly },
    look: {
      query,
      columns,
      changedAt: metadata.changedAt,
      rows: recentOnly ? (metadata.rows ?? last?.rows) : total[ROWS],
      time,
      categories,
      fingerprint,
    },
  };
}

/** Looks at a table with as little work as will do: its metadata, then its recent days, then all of it. */
export async function observeTable(reading: TableReading): Promise<Observed> {
  const { subject, table, scan, last } = reading;
  const metadata = await readMetadata(subject, table);
  if (scan && last?.changedAt && last.changedAt === metadata.changedAt) {
    return asBefore(reading, last);
  }
  const columns = await readColumns(subject);
  if (!scan) {
    return fromMetadata(reading, columns, metadata);
  }
  return (await reading.mayScan())
    ? fromScan(reading, columns, metadata)
    : { seen: { columns, unread: true } };
}
