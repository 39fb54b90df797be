import { quote } from 'backstage-plugin-data-refresh-common/internal';
import type { TemporalType } from 'backstage-plugin-data-refresh-node';
import { DAY, HOUR, localTime, toIso } from '../../../platform/time';
import { isNumeric, Unjudgeable, type Judge, type Subject } from '../Subject';
import { judgePeriods, type Period } from './anomalyRule';
import { requireTemporal } from './freshness';

type Rule = Parameters<Judge<'anomaly'>>[0];

/** Enough days to see the same day a year ago, and enough hours to learn a week. */
const PERIODS = {
  day: { length: DAY, count: 400 },
  hour: { length: HOUR, count: 35 * 24 },
};
const MAX_PARTS = 50;

async function typeOfTime(
  { column, per }: Rule,
  subject: Subject,
): Promise<TemporalType> {
  const type = await subject.typeOf(column);
  requireTemporal(column, { name: column, type });
  if (type === 'date' && per === 'hour') {
    throw new Unjudgeable(
      `Column ${quote(column)} is a date, so it has no hours. Use per: day.`,
    );
  }
  return type === 'date' || type === 'timestamptz' ? type : 'timestamp';
}

/** The measure of each part in each period before `end`. */
async function readPeriods(
  rule: Rule,
  subject: Subject,
  zone: string,
  end: number,
): Promise<Period[]> {
  const { dialect } = subject;
  const { per, by, measure } = rule;
  const { length, count } = PERIODS[per];
  const column = dialect.identifier(rule.column);
  const type = await typeOfTime(rule, subject);
  const dateOf = (at: number): string =>
    dialect.literal('date', toIso(at).slice(0, 10));
  const selected = {
    period_start: dialect.truncate(column, per, { type, zone }),
    ...(by && { part: dialect.cast(dialect.identifier(by), 'text') }),
    total: 'count(*)',
    // The line break ends any comment that the author's measure ends with.
    measured: `(${measure}\n)`,
  };
  const limit = MAX_PARTS * (count + (2 * DAY) / length);
  const { columns, rows, totalRows } = await subject.query(
    [
      `select ${Object.entries(selected)
        .map(([name, sql]) => `${sql} as ${dialect.alias(name)}`)
        .join(',\n  ')}`,
      subject.from(
        `${column} >= ${dateOf(end - count * length)} and ${column} < ${dateOf(end + DAY - length)}`,
      ),
      by ? 'group by 1, 2' : 'group by 1',
      `limit ${limit + 1}`,
    ].join('\n'),
    { timezone: zone, rows: limit },
  );

  const measured = columns[columns.length - 1];
  if (!isNumeric(measured)) {
    throw new Unjudgeable(
      `Its measure is of type ${measured.type}, and must be a number.`,
    );
  }
  if (
    totalRows > limit ||
    new Set(rows.map(row => row.part)).size > MAX_PARTS
  ) {
    throw new Unjudgeable(
      `Column ${quote(by!)} has more than ${MAX_PARTS} values. Narrow them with where.`,
    );
  }
  return rows
    .map(row => ({
      at: Date.parse(`${row.period_start}Z`),
      part: by ? String(row.part ?? 'NULL') : undefined,
      rows: Number(row.total),
      value: row.measured === null ? null : Number(row.measured),
    }))
    .filter(({ at }) => at < end);
}

export const anomaly: Judge<'anomaly'> = async (rule, subject) => {
  const zone = rule.timezone ?? subject.timezone;
  const { length } = PERIODS[rule.per];
  const end = Math.floor(localTime(subject.now, zone) / length) * length;
  const periods = await readPeriods(rule, subject, zone, end);
  return judgePeriods(periods, {
    ...rule,
    zone,
    length,
    end,
    unlearned: subject.chart?.unlearned ?? [],
  });
};
