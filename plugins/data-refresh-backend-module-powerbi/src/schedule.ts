import type { ToolSchedule } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

/** Covers both the schedule of an imported model and that of a DirectQuery one. */
export const scheduleSchema = z.object({
  enabled: z.boolean().default(true),
  frequency: z.number().nullish(),
  days: z.array(z.string()),
  times: z.array(z.string()),
  localTimeZoneId: z.string().nullish(),
});

export function toToolSchedule({
  enabled,
  frequency,
  days,
  times,
  localTimeZoneId,
}: z.infer<typeof scheduleSchema>): ToolSchedule {
  if (frequency) {
    return { schedule: { every: `${frequency}m` }, switchedOff: !enabled };
  }
  if (times.length) {
    const schedule = {
      times,
      ...(days.length > 0 && { days }),
      timezone: localTimeZoneId ?? 'UTC',
    };
    return { schedule, switchedOff: !enabled };
  }
  // With no times, Power BI picks one slot a day and does not say which.
  return {
    ...(days.length === 7 && { schedule: { every: '24h' } }),
    ...(days.length % 7 > 0 && { unreadable: true }),
    switchedOff: !enabled && days.length > 0,
  };
}
