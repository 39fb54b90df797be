import memoize from 'lodash/memoize';
import { DateTime } from 'luxon';
import { DAY, dayOf } from '../../platform/time';

/** Days in a row whose midnights have one offset from UTC. */
interface Stretch {
  offset: number;
  lastDay: number;
  endsAt: number;
}

const stretchesOf = memoize(
  (zone: string, since: number, until: number): Stretch[] => {
    const startOf = (day: number): number =>
      DateTime.fromMillis(day * DAY, { zone: 'utc' })
        .setZone(zone, { keepLocalTime: true })
        .toMillis();
    const stretches: Stretch[] = [];
    for (let day = since, start = startOf(day); day <= until; day++) {
      const offset = day * DAY - start;
      if (stretches.at(-1)?.offset === offset) {
        stretches.pop();
      }
      start = startOf(day + 1);
      stretches.push({ offset, lastDay: day, endsAt: start });
    }
    return stretches;
  },
  (...key) => key.join(),
);

/** The day of an instant in a zone. It is exact only between `since` and `until`. */
export function localDay(
  time: number,
  zone: string,
  since: number,
  until: number,
): number {
  const stretch = stretchesOf(zone, since, until).find(
    ({ endsAt }) => time < endsAt,
  );
  return stretch
    ? Math.min(dayOf(time + stretch.offset), stretch.lastDay)
    : until + 1;
}

/**
 * SQL for the date of an instant in a zone, between two days since 1970. DuckDB's
 * own cast asks a calendar for every row, which takes longer than all the measuring.
 */
export function localDate(
  instant: string,
  zone: string,
  since: number,
  until: number,
): string {
  const micros = `epoch_us(${instant})`;
  const branches = stretchesOf(zone, since, until).map(
    // The last day of a stretch may have 25 hours.
    ({ offset, lastDay, endsAt }) =>
      `WHEN ${micros} < ${endsAt * 1000} THEN least(make_timestamp(${micros} + ${offset * 1000})::DATE, DATE '1970-01-01' + ${lastDay})`,
  );
  return `CASE ${branches.join(' ')} END`;
}
