import { z } from 'zod';

export const WEEKDAYS = [
  'mon',
  'tue',
  'wed',
  'thu',
  'fri',
  'sat',
  'sun',
] as const;
export type Weekday = (typeof WEEKDAYS)[number];

const timezone = z.string().describe('An IANA name');
const except = z
  .array(z.iso.date())
  .optional()
  .describe('Local dates left out');

export const scheduleSchema = z
  .union([
    z.literal('manual'),
    z.object({
      every: z.string().describe('Such as `15m` or `1h30m`'),
      timezone: timezone.optional(),
      except,
    }),
    z.object({
      times: z.array(z.string().describe('`HH:mm`')),
      days: z.array(z.enum(WEEKDAYS)).optional().describe('Absent means daily'),
      timezone,
      except,
    }),
    z.object({ cron: z.string(), timezone, except }),
    z.object({ after: z.literal('upstream') }),
  ])
  .meta({ id: 'Schedule' });

/**
 * A schedule in its one canonical spelling, which a definition also accepts.
 *
 * @public
 */
export type Schedule = z.infer<typeof scheduleSchema>;

/** Whether it runs when its upstreams have, and not by the clock. */
export function followsUpstream(
  schedule: Schedule | undefined,
): schedule is { after: 'upstream' } {
  return typeof schedule === 'object' && 'after' in schedule;
}

/** A `cron` is one expression, or several with semicolons between them. */
export function cronPatterns(cron: string): string[] {
  return cron.split(';').map(pattern => pattern.trim());
}
