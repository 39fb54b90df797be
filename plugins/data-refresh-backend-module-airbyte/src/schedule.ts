import {
  toolTimezone,
  type ToolSchedule,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

const MINUTES_IN: Record<string, number> = {
  minute: 1,
  hour: 60,
  day: 1440,
  week: 10_080,
  // Airbyte's own count.
  month: 30 * 1440,
};

/** The values of the minute, hour, day of the month, month and day of the week. */
const FIELDS = [
  { first: 0, count: 60, names: '' },
  { first: 0, count: 24, names: '' },
  { first: 1, count: 31, names: '' },
  {
    first: 1,
    count: 12,
    names: 'JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC',
  },
  { first: 0, count: 7, names: 'SUN MON TUE WED THU FRI SAT' },
];

export const connectionSchema = z.object({
  status: z.string(),
  schedule: z.object({
    scheduleType: z.string(),
    cronExpression: z.string().nullish(),
    basicTiming: z.string().nullish(),
  }),
});

function fromBasicTiming(timing: string): object | undefined {
  const [, count, unit] =
    /^every (\d+) (minute|hour|day|week|month)s?$/.exec(timing.toLowerCase()) ??
    [];
  return unit ? { every: `${Number(count) * MINUTES_IN[unit]}m` } : undefined;
}

/** Lists the values of each range that runs past the field's end, as the hours `22-2` do. */
function unwrap(field: string, index: number): string {
  const { first, count, names } = FIELDS[index];
  const positionOf = (value: string): number =>
    /^\d+$/.test(value)
      ? Number(value) - first
      : names.split(' ').indexOf(value.toUpperCase());
  return field.replace(
    /(\w+)-(\w+)(?:\/([1-9]\d*))?/g,
    (range, from: string, to: string, step: string = '1') => {
      const [start, end] = [from, to].map(positionOf);
      if (start <= end || end < 0) {
        return range;
      }
      const length = Math.floor((end + count - start) / Number(step)) + 1;
      return Array.from(
        { length },
        (_, nth) => first + ((start + nth * Number(step)) % count),
      ).join(',');
    },
  );
}

/** Quartz puts seconds first and counts weekdays from 1. A year and a zone may follow. */
function fromQuartz(expression: string): object | undefined {
  const [, minute, hour, day, month, weekday, ...rest] = expression
    .trim()
    .split(/\s+/);
  const timezone = /^[a-z]/i.test(rest.at(-1) ?? '')
    ? toolTimezone(rest.pop()!)
    : 'UTC';
  if (
    !weekday ||
    !timezone ||
    day.includes('L-') ||
    rest.some(year => year !== '*')
  ) {
    return undefined;
  }
  const fromZero = weekday
    .replace(/^L$/, 'SAT')
    .replace(/(?<![#/\d])\d/g, digit => String(Number(digit) - 1));
  const fields = [minute, hour, day, month, fromZero].map((field, index) =>
    unwrap(field.replace('?', '*'), index),
  );
  return { cron: fields.join(' '), timezone };
}

export function toToolSchedule({
  status,
  schedule: { scheduleType, basicTiming, cronExpression },
}: z.infer<typeof connectionSchema>): ToolSchedule {
  const switchedOff = status !== 'active';
  if (scheduleType === 'manual') {
    return { switchedOff };
  }
  const schedule =
    scheduleType === 'basic'
      ? fromBasicTiming(basicTiming ?? '')
      : fromQuartz(cronExpression ?? '');
  return schedule
    ? { schedule, switchedOff }
    : { unreadable: true, switchedOff };
}
