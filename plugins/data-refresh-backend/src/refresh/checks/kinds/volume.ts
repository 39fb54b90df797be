import type { Series } from 'backstage-plugin-data-refresh-common/internal';
import { range } from 'lodash';
import { dateOfDay, dayOf, dayOfDate, toIso } from '../../../platform/time';
import { formatAmount, formatRows } from '../../monitors/sentences';
import type { Finding, HeldBaselines } from '../CheckRecord';
import {
  evidenceOf,
  judgeRange,
  percent,
  type Judge,
  type Subject,
} from '../Subject';
import { instantOf, requireTemporal } from './freshness';
import { usualVolume, type DailyCounts } from './usualVolume';

type Rule = Parameters<Judge<'volume'>>[0];

/** How much further back than `weeks` it reads, to see past an outage. */
const EXTRA_WEEKS = 13;

const CHARTED_DAYS = 42;

const NO_HISTORY: Finding = {
  state: 'pending',
  message: 'No earlier week has rows on that weekday to compare with.',
};

async function countDays(
  { column: name, timezone }: Rule,
  subject: Subject,
  from: number,
  today: number,
): Promise<DailyCounts> {
  const { dialect } = subject;
  const column = dialect.identifier(name);
  // In a session in that zone, a date bounds every temporal type alike. The
  // max is there for its type: some engines would compare a date with anything.
  const { columns, rows } = await subject.query(
    [
      `select max(${column}) as ${dialect.alias('newest')}, ${dialect.cast(column, 'date')} as ${dialect.alias('on_day')}, count(*) as ${dialect.alias('total')}`,
      subject.from(
        `${column} >= ${dialect.literal('date', dateOfDay(from))} and ${column} < ${dialect.literal('date', dateOfDay(today))}`,
      ),
      'group by 2',
    ].join('\n'),
    { timezone, rows: today - from },
  );
  requireTemporal(name, columns[0]);
  return new Map(
    rows.map(row => [dayOfDate(String(row.on_day)), Number(row.total)]),
  );
}

async function hasRowsBefore(
  { column, timezone }: Rule,
  subject: Subject,
  day: number,
): Promise<boolean> {
  const { dialect } = subject;
  const older = `${dialect.identifier(column)} < ${dialect.literal('date', dateOfDay(day))}`;
  const { totalRows } = await subject.query(
    `select 1 as found\n${subject.from(older)}\nlimit 1`,
    { timezone },
  );
  return totalRows > 0;
}

/** What a day is compared with. `usual` is zero if its weekday is normally empty. */
function baselineOf(
  { weeks }: Rule,
  counts: DailyCounts,
  baselines: HeldBaselines,
  day: number,
): { usual: number; held: HeldBaselines[number]; tentative?: boolean } {
  const earlier = baselines[day % 7];
  const held = earlier && day <= (earlier.until ?? day) ? earlier : undefined;
  const learned = usualVolume(counts, day, weeks);
  const usual = Math.max(learned?.usual ?? 0, held?.usual ?? 0);
  return { usual, held, tentative: learned?.tentative && !held };
}

/**
 * Judges a day, unless its weekday is normally empty. A weekday that was too
 * thin keeps the usual count that it had, until `weeks` after it has passed.
 */
function judgeDay(
  rule: Rule,
  counts: DailyCounts,
  baselines: HeldBaselines,
  day: number,
  today: number,
): Finding | undefined {
  const weekday = day % 7;
  const { usual, held, tentative } = baselineOf(rule, counts, baselines, day);
  if (usual === 0) {
    return undefined;
  }

  const rows = counts.get(day) ?? 0;
  const share = rows / usual;
  const finding = judgeRange(
    day === today - 1
      ? "Yesterday's row count"
      : 'The row count of the last day that usually has rows',
    share,
    rule,
    evidenceOf(
      { day: 'date', rows: 'bigint', usual_rows: 'double', share: 'text' },
      { day: dateOfDay(day), rows, usual_rows: usual, share: percent(share) },
    ),
    bound => `${percent(bound)} of the usual for that weekday`,
  );
  if (finding.state === 'failed' && rows > 0 && tentative) {
    return NO_HISTORY;
  }
  const kept =
    share < rule.min
      ? { usual, until: null }
      : held && { ...held, until: held.until ?? day + 7 * rule.weeks };
  return {
    ...finding,
    measured: `${formatRows(rows)}, usually ${formatAmount(Math.round(usual))}.`,
    baselines: { ...baselines, [weekday]: kept },
  };
}

function toSeries(
  rule: Rule,
  counts: DailyCounts,
  baselines: HeldBaselines,
  today: number,
  zone: string,
): Series {
  const first = Math.max(Math.min(...counts.keys()), today - CHARTED_DAYS);
  const points: Series['points'] = range(first, today).map(day => {
    const { state = 'pending' } =
      judgeDay(rule, counts, baselines, day, today) ?? {};
    const { usual } = baselineOf(rule, counts, baselines, day);
    const isJudged = state === 'passed' || state === 'failed';
    return {
      at: toIso(instantOf(dateOfDay(day), zone)),
      value: counts.get(day) ?? 0,
      expected: isJudged ? usual : null,
      narrow: isJudged
        ? { min: usual * rule.min, max: usual * rule.max }
        : null,
      wide: null,
      state: isJudged ? state : 'pending',
    };
  });
  return { name: 'Rows', unit: 'number', per: 'day', timezone: zone, points };
}

async function judgeCounts(
  rule: Rule,
  subject: Subject,
  counts: DailyCounts,
  from: number,
  today: number,
): Promise<Finding> {
  const { baselines = {} } = subject;

  // A weekday that is normally empty cannot be judged, so the last working day is judged instead.
  const lastWeek = range(today - 1, today - 8);
  const findings = lastWeek.map(day =>
    judgeDay(rule, counts, baselines, day, today),
  );
  const latest = findings.find(Boolean);
  const isNovel = counts.has(today - 1) && !findings[0];
  if (latest && !(isNovel && latest.state === 'passed')) {
    return { baselines, ...latest };
  }
  if (lastWeek.some(day => counts.has(day))) {
    return { ...NO_HISTORY, baselines: latest?.baselines ?? baselines };
  }

  const hadRows =
    counts.size > 0 ||
    subject.baselines !== undefined ||
    (await hasRowsBefore(rule, subject, from));
  if (!hadRows) {
    return { state: 'pending', message: 'No day before today has rows yet.' };
  }
  return {
    state: rule.min > 0 ? 'failed' : 'passed',
    message: 'It used to have rows, and has had none for a week or more.',
    baselines,
  };
}

export const volume: Judge<'volume'> = async (rule, subject) => {
  const zone = rule.timezone ?? subject.timezone;
  const today = dayOf(subject.now, zone);
  const from = today - 7 * (1 + rule.weeks + EXTRA_WEEKS);
  const counts = await countDays(rule, subject, from, today);
  const { baselines = {} } = subject;
  return {
    ...(await judgeCounts(rule, subject, counts, from, today)),
    ...(counts.size > 0 && {
      chart: { items: [toSeries(rule, counts, baselines, today, zone)] },
    }),
  };
};
