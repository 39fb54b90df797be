import { z } from 'zod';
import { DASHBOARD_STATES } from '../definition/states';
import { scheduleSchema } from '../schedule/Schedule';
import { instant } from './parts';

function setting<T>(value: z.ZodType<T>) {
  return z.object({
    value: value.describe('What applies'),
    catalog: value.describe('What reverting goes back to'),
    override: z.object({ by: z.string(), at: instant }).nullable(),
  });
}

export const settingsSchema = z
  .object({
    schedule: setting(scheduleSchema),
    state: setting(z.enum(DASHBOARD_STATES)),
    alertsTo: setting(z.array(z.string())),
    timezone: z.string().describe('The zone of a schedule that names none'),
    channels: z
      .array(z.string())
      .describe('The `channel:<name>` routes that it may use'),
    emailDomains: z.array(z.string()).describe('Where mail may go'),
  })
  .meta({ id: 'Settings', description: 'What owners can override' });

/**
 * What owners can override.
 *
 * @public
 */
export type DashboardSettings = z.infer<typeof settingsSchema>;

/** Values are written as in `spec.refresh`. A key left out stays, and null reverts it. */
export const settingsBodySchema = z.strictObject({
  schedule: z.unknown().optional(),
  state: z.unknown().optional(),
  alerts: z.strictObject({ to: z.unknown() }).nullable().optional(),
});

/** @public */
export type SettingsBody = z.infer<typeof settingsBodySchema>;

export const schedulePreviewBodySchema = settingsBodySchema.pick({
  schedule: true,
});

/** @public */
export type SchedulePreviewBody = z.infer<typeof schedulePreviewBodySchema>;

export const schedulePreviewSchema = z
  .object({
    runs: z
      .array(z.object({ at: instant, isRetry: z.boolean() }))
      .describe('Up to five, soonest first'),
  })
  .meta({
    id: 'SchedulePreview',
    description:
      'The next runs, if each succeeds and the dashboard is not paused, archived or stopped by its plan',
  });

/** @public */
export type SchedulePreview = z.infer<typeof schedulePreviewSchema>;
