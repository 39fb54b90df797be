import type { ToolSchedule } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

const MINUTES_IN: Record<string, number> = {
  minute: 1,
  hour: 60,
  day: 1440,
  week: 10_080,
};
/** The last minute, hour, day of the month, month and day of the week. */
const FIELD_ENDS = [59, 23, 31, 12, 6];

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
    /^every (\d+) (minute|hour|day|week)s?$/.exec(timing.toLowerCase()) ?? [];
  return unit ? { every: `${Number(count) * MINUTES_IN[unit]}m` } : undefined;
}

/** Quartz puts seconds first and counts weekdays from 1. A year and a zone may follow. */
function fromQuartz(expression: string): object | undefined {
  const [, minute, hour, day, month, weekday, ...rest] = expression
    .trim()
    .split(/\s+/);
  const timezone = /^[a-z]/i.test(rest.at(-1) ?? '') ? rest.pop() : 'UTC';
  if (
    !weekday ||
    weekday === 'L' ||
    /W|L-/.test(day) ||
    rest.some(year => year !== '*')
  ) {
    return undefined;
  }
  const fromZero = weekday.replace(/(?<![#/\d])\d/g, digit =>
    String(Number(digit) - 1),
  );
  const fields = [minute, hour, day, month, fromZero].map((field, index) =>
    field
      .replace('?', '*')
      .replace(/(?<=^|,)(\d+)\//g, `$1-${FIELD_ENDS[index]}/`),
  );
  return { cron: fields.join(' '), timezone };
}

export function toToolSchedule({
  status,
  schedule,
}: z.infer<typeof connectionSchema>): ToolSchedule {
  const switchedOff = status !== 'active';
  switch (schedule.scheduleType) {
    case 'basic':
      return {
        schedule: fromBasicTiming(schedule.basicTiming ?? ''),
        switchedOff,
      };
    case 'cron':
      return {
        schedule: fromQuartz(schedule.cronExpression ?? ''),
        switchedOff,
      };
    default:
      return { switchedOff };
  }
}
