import { mean, range } from 'lodash';
import { DateTime } from 'luxon';
import { evidenceOf, judgeRange, percent, type Judge } from '../Subject';
import { requireTemporal } from './freshness';

export const volume: Judge<'volume'> = async (rule, subject) => {
  const { weeks, timezone = subject.timezone } = rule;
  const column = subject.dialect.identifier(rule.column);
  const yesterday = DateTime.fromMillis(subject.now, { zone: timezone }).minus({
    days: 1,
  });
  const days = range(weeks + 1).map(ago => yesterday.minus({ weeks: ago }));

  // In a session in that zone, a date bounds every temporal type alike. The
  // max is there for its type: some engines would compare a date with anything.
  const isOn = (day: DateTime): string =>
    `${column} >= date '${day.toISODate()}' and ${column} < date '${day.plus({ days: 1 }).toISODate()}'`;
  const counts = days.map(
    (day, ago) => `count(case when ${isOn(day)} then 1 end) as week_${ago}`,
  );
  const { columns, rows } = await subject.query(
    `select\n  max(${column}) as newest,\n  ${counts.join(',\n  ')}\n${subject.from(
      `${column} >= date '${days[weeks].toISODate()}'`,
    )}`,
    timezone,
  );
  requireTemporal(rule.column, columns[0]);

  const [count, ...earlier] = days.map((_, ago) =>
    Number(rows[0][`week_${ago}`]),
  );
  const usual = mean(earlier.filter(each => each > 0));
  if (Number.isNaN(usual)) {
    return count === 0
      ? {
          state: 'passed',
          message: 'Yesterday had no rows, as usual for that weekday.',
        }
      : {
          state: 'pending',
          message: 'No earlier week has rows on that weekday to compare with.',
        };
  }
  const share = count / usual;
  const evidence = evidenceOf(
    { day: 'date', rows: 'bigint', usual_rows: 'double', share: 'text' },
    {
      day: yesterday.toISODate(),
      rows: count,
      usual_rows: usual,
      share: percent(share),
    },
  );
  return judgeRange(
    "Yesterday's row count",
    share,
    rule,
    evidence,
    bound => `${percent(bound)} of the usual for that weekday`,
  );
};
