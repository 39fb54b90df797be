import {
  MONITOR_KINDS,
  type MonitorKind,
} from 'backstage-plugin-data-refresh-common/internal';
import { groupBy, mapValues, partition, pick, pickBy, uniq } from 'lodash';
import { DAY, dayOf, localTime } from '../../platform/time';
import { categoryKey, parseKey, ROWS } from '../../query/measure/Measurement';
import { judgeFreshness } from './freshness';
import { hasDailyRows, judgeDays } from './judgeDays';
import { judgeRun } from './judgeRun';
import { climbedYesterday, FIRST_HOURS, type Outcome } from './judgeSample';
import {
  findingOf,
  type Deviation,
  type Learned,
  type Memory,
  type MonitorFinding,
  type Observation,
  type Sample,
} from './Learned';
import { judgeColumns, judgeEmptied, judgeKeys, rowsOf } from './shape';

/** A monitor that had nothing to judge is absent. */
export type MonitorFindings = Partial<Record<MonitorKind, MonitorFinding>>;

export interface JudgedMonitors {
  findings: MonitorFindings;
  /** What is known if the data is published. Samples that have not changed are the same objects. */
  learned: Required<Learned>;
}

/** The monitors that judge series of values. */
export const MEASURED_KINDS = ['rows', 'sums', 'nulls', 'categories'] as const;

/** Forgets what an earlier query taught, except what a failure has to be judged against. */
function restarted(
  { memory, samples }: Learned,
  { query, zone, now }: Observation,
): Required<Learned> {
  const { failed = {}, columns, emptied, keys, freshness } = memory ?? {};
  const failing = MEASURED_KINDS.flatMap(kind => failed[kind] ?? []);
  const kept = failing.flatMap(key => {
    const { kind, column } = parseKey(key);
    return kind === 'categories' ? [key, categoryKey(column)] : key;
  });
  const only = <T>(
    values?: Record<string, T>,
  ): Record<string, T> | undefined => {
    const found = pickBy(values, (_, key) => kept.includes(key));
    return Object.keys(found).length > 0 ? found : undefined;
  };
  return {
    memory: {
      query,
      zone,
      failed,
      ...(failed.columns && {
        columns: {
          ...columns!,
          known: columns!.known.filter(({ name }) =>
            failed.columns!.includes(name),
          ),
          edited: true,
        },
      }),
      ...(failed.emptied && { emptied: { ...emptied!, since: now } }),
      ...(failed.keys && { keys }),
      ...(failed.freshness && { freshness }),
      ...(kept.length > 0 && pick(memory, 'daily')),
    },
    samples:
      kept.length === 0
        ? []
        : samples.map(sample => ({
            ...sample,
            values: only(sample.values) ?? {},
            failed: only(sample.failed),
            accepted: only(sample.accepted),
          })),
  };
}

function judgeSeries(
  { memory, samples }: Required<Learned>,
  seen: Observation,
): { samples: Sample[]; outcomes: Outcome[]; daily: Memory['daily'] } {
  const { measurement, recentOnly, now, zone } = seen;
  if (!measurement) {
    return { samples, outcomes: [], daily: memory.daily };
  }
  const time = localTime(now, zone);
  const today = dayOf(time);
  const [runs, days] = partition(samples, { per: 'run' });
  // Once days are the history they stay so, also through the first days of a month-to-date window.
  const isDaily = memory.daily
    ? measurement.days.length > 0 || recentOnly
    : hasDailyRows(measurement.days, today);

  const ofDays = isDaily
    ? judgeDays(days, memory.daily, seen, today)
    : { days, outcomes: [], daily: memory.daily };
  const ofRun = recentOnly
    ? { runs, outcomes: [] }
    : judgeRun(
        runs,
        measurement.total,
        time,
        isDaily ? measurement.days[0].day : undefined,
      );
  return {
    samples: [...ofRun.runs, ...ofDays.days],
    outcomes: [...ofRun.outcomes, ...ofDays.outcomes],
    daily: ofDays.daily,
  };
}

function isDeviation(outcome: Outcome): outcome is Outcome & Deviation {
  return outcome.state === 'failed' || outcome.state === 'warned';
}

/** What each monitor has failed on. One that has not been judged keeps its failure. */
export function failedAfter(
  before: Memory['failed'],
  findings: MonitorFindings,
): Memory['failed'] {
  return Object.fromEntries(
    MONITOR_KINDS.flatMap(kind => {
      const { state = 'pending', deviations = [] } = findings[kind] ?? {};
      const keys =
        state === 'pending'
          ? (before[kind] ?? [])
          : deviations.flatMap(each =>
              each.state === 'failed' ? each.key : [],
            );
      return keys.length > 0 ? [[kind, uniq(keys)]] : [];
    }),
  );
}

/** Judges one look at a dataset or a table against all that came before, and learns from it. */
export function judgeMonitors(
  stored: Learned,
  seen: Observation,
): JudgedMonitors {
  const { memory: known, samples } = stored;
  const before =
    known?.query === seen.query && known.zone === seen.zone
      ? { memory: known, samples }
      : restarted(stored, seen);
  const { memory } = before;

  const series = judgeSeries(before, seen);
  const isEmpty = !seen.recentOnly && rowsOf(seen) === 0;
  const time = localTime(seen.now, seen.zone);
  const isNewDay =
    time % DAY <= FIRST_HOURS && climbedYesterday(ROWS, time, before.samples);
  const others = {
    columns: judgeColumns(memory.columns, seen),
    emptied: judgeEmptied(memory, seen, isNewDay),
    keys: judgeKeys(memory.keys, seen),
    freshness:
      isEmpty || seen.unread
        ? { memory: memory.freshness }
        : judgeFreshness(memory.freshness, seen),
  };
  const findings: MonitorFindings = {
    ...mapValues(
      groupBy(series.outcomes, ({ key }) => parseKey(key).kind),
      outcomes =>
        findingOf(
          outcomes.filter(isDeviation),
          outcomes.some(({ state }) => state !== 'pending'),
        ),
    ),
    ...pickBy(mapValues(others, 'finding')),
  };

  return {
    findings,
    learned: {
      samples: series.samples,
      memory: {
        ...memory,
        columns: others.columns.memory,
        emptied: others.emptied.memory,
        keys: others.keys.memory,
        freshness: others.freshness.memory,
        daily: series.daily,
        failed: failedAfter(memory.failed, findings),
      },
    },
  };
}
