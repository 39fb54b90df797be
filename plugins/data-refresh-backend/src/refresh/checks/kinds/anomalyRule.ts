import type {
  Series,
  SeriesPoint,
} from 'backstage-plugin-data-refresh-common/internal';
import { map, minBy, range, sortBy } from 'lodash';
import { DateTime } from 'luxon';
import { DAY, localTime, toIso } from '../../../platform/time';
import {
  COUNT_GRAIN,
  expectedBands,
  isOutside,
  type Expectation,
  type Point,
} from '../../monitors/band/expectedBands';
import { formatAmount, formatRows } from '../../monitors/sentences';
import type { Unlearned } from '../Chart';
import type { ChartedFinding } from '../CheckRecord';
import { Unjudgeable } from '../Subject';

// A time here is a local time, counted in milliseconds as if it were UTC.

/** What one part held in one period that has rows. */
export interface Period {
  at: number;
  part?: string;
  rows: number;
  value: number | null;
}

interface Question {
  measure: string;
  per: 'day' | 'hour';
  zone: string;
  /** Of a period. */
  length: number;
  /** When the period began that is still filling. */
  end: number;
  unlearned: Unlearned[];
}

/** The values of one part, up to the period that is judged. */
interface Line {
  part?: string;
  measure: string;
  points: Point[];
  /** When its rows stopped, if they have within the last week. */
  silentSince?: number;
}

const ROWS = 'count(*)';
const CHARTED_PARTS = 5;
const CHARTED_POINTS = { day: 42, hour: 72 };

function momentOf(at: number, zone: string): DateTime {
  return DateTime.fromMillis(at, { zone: 'utc' }).setZone(zone, {
    keepLocalTime: true,
  });
}

/** The periods up to `end`, without an hour that a change of clocks skips or repeats. */
function periodsFrom(first: number, question: Question): number[] {
  const { per, zone, length, end } = question;
  const comesOnce = (at: number): boolean => {
    const moments = momentOf(at, zone).getPossibleOffsets();
    return moments.length === 1 && localTime(+moments[0], zone) === at;
  };
  return range(first, end, length).filter(at => per === 'day' || comesOnce(at));
}

/** Whether a measure is one count or one sum, and so zero over no rows. */
function addsUp(measure: string): boolean {
  return /^(count|sum)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)$/i.test(
    measure,
  );
}

/** A measure such as an average has no value without rows. The rows are then judged in its place. */
function lineOf(own: Period[], times: number[], measure: string): Line {
  const byTime = new Map(own.map(period => [period.at, period]));
  const first = Math.min(...byTime.keys());
  const newest = Math.max(...byTime.keys());
  const pointsOf = (valueOf: (period?: Period) => number | null): Point[] =>
    times.flatMap(at => {
      const value = at < first ? null : valueOf(byTime.get(at));
      return Number.isFinite(value) ? { at, value: value! } : [];
    });
  const [{ part }] = own;
  const judgedAt = times[times.length - 1];
  const last = byTime.get(judgedAt);
  const silentSince = times.find(
    at => at > newest && newest > judgedAt - 7 * DAY,
  );
  if (!last && !addsUp(measure)) {
    return {
      part,
      silentSince,
      measure: ROWS,
      points: pointsOf(each => each?.rows ?? 0),
    };
  }
  const absent = addsUp(measure) ? 0 : null;
  if (last && !Number.isFinite(last.value ?? absent)) {
    throw new Unjudgeable(
      `Its measure is ${last.value ?? 'NULL'} for the last whole period.`,
    );
  }
  return {
    part,
    silentSince,
    measure,
    points: pointsOf(each => each?.value ?? absent),
  };
}

function expectationAt(
  { part, measure, points, silentSince = Infinity }: Line,
  at: number,
  unlearned: Unlearned[],
): Expectation | undefined {
  const own = unlearned.filter(each => each.part === part);
  const history = points.filter(
    point =>
      point.at < Math.min(at, silentSince) &&
      !own.some(({ from, to }) => point.at >= from && point.at < (to ?? at)),
  );
  return expectedBands(history, at, /^count/i.test(measure) ? COUNT_GRAIN : 0);
}

function toSeries(line: Line, question: Question): Series {
  const { per, zone, unlearned } = question;
  const measure = line.measure === ROWS ? 'Rows' : line.measure;
  const toPoint = ({ at, value }: Point): SeriesPoint => {
    const { expected = null, narrow = null } =
      expectationAt(line, at, unlearned) ?? {};
    const judged = narrow && isOutside(narrow, value) ? 'failed' : 'passed';
    return {
      at: toIso(momentOf(at, zone).toMillis()),
      value,
      expected,
      narrow,
      wide: null,
      state: narrow ? judged : 'pending',
    };
  };
  return {
    name: line.part === undefined ? measure : `${line.part}: ${measure}`,
    unit: 'number',
    per,
    timezone: zone,
    points: line.points.slice(-CHARTED_POINTS[per]).map(toPoint),
  };
}

/** Periods outside the wide band stay out of the history, so that a long outage is never learned as normal. */
function unlearnedAfter(
  earlier: Unlearned[],
  broken: Line[],
  first: number,
  at: number,
): Unlearned[] {
  const parts = map(broken, 'part');
  const open = earlier.filter(({ to }) => to === undefined);
  return [
    ...earlier
      .map(each => (parts.includes(each.part) ? each : { to: at, ...each }))
      .filter(({ from, to = Infinity }) => to > Math.max(from, first)),
    ...broken
      .filter(({ part }) => !open.some(each => each.part === part))
      .map(({ part, silentSince = at }) => ({ part, from: silentSince })),
  ];
}

/** Judges the last whole period of each part against its narrow band. */
export function judgePeriods(
  periods: Period[],
  question: Question,
): ChartedFinding {
  const { per, end, unlearned } = question;
  const times = periodsFrom(minBy(periods, 'at')?.at ?? end, question);
  const at = times[times.length - 1];
  const lines = [...Map.groupBy(periods, ({ part }) => part).values()].map(
    own => lineOf(own, times, question.measure),
  );
  const judged = lines.flatMap(line => {
    const expectation = expectationAt(line, at, unlearned);
    if (!expectation) {
      return [];
    }
    const { value } = line.points[line.points.length - 1];
    const isOdd = isOutside(expectation.narrow, value);
    return { line, value, isOdd, ...expectation };
  });
  const ranked = sortBy(
    judged,
    ({ isOdd }) => !isOdd,
    ({ value, expected }) => -Math.abs(value - expected),
  );
  const [worst] = ranked;
  if (!worst) {
    return {
      state: 'pending',
      message: `Too few whole ${per}s have rows to compare with.`,
    };
  }

  const { line, value, expected, isOdd } = worst;
  const amount =
    line.measure === ROWS
      ? formatRows(value)
      : `${line.measure} is ${formatAmount(value)}`;
  const usual = formatAmount(
    line.measure === ROWS ? Math.round(expected) : expected,
  );
  const broken = judged.filter(each => isOutside(each.wide, each.value));
  return {
    state: isOdd ? 'failed' : 'passed',
    message: `The last whole ${per} is ${isOdd ? 'outside' : 'inside'} its expected band.`,
    measured: `${line.part === undefined ? '' : `${line.part}: `}${amount}, usually ${usual}.`,
    chart: {
      items: ranked
        .slice(0, CHARTED_PARTS)
        .map(each => toSeries(each.line, question)),
      unlearned: unlearnedAfter(unlearned, map(broken, 'line'), times[0], at),
    },
  };
}
