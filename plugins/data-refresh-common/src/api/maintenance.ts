import { z } from 'zod';
import { entityRefSchema } from '../definition/audienceSchema';
import { arrayOf } from '../definition/typed';
import { scheduleSchema } from '../schedule/Schedule';
import { reasonSchema } from './incident';
import { count, givenInstant, instant } from './parts';

/** The longest that one maintenance window may last. */
export const LONGEST_MAINTENANCE_DAYS = 30;

export const maintenanceSchema = z
  .object({ from: instant, until: instant, reason: z.string() })
  .meta({ id: 'Maintenance' });

/** A stretch of planned maintenance. */
export type Maintenance = z.infer<typeof maintenanceSchema>;

export const maintenanceWindowSchema = maintenanceSchema
  .extend({
    id: z.string(),
    active: z.boolean().describe('It has begun'),
    entities: z.array(z.string()),
    sources: z.array(z.string()),
    owners: z.array(z.string()),
    dashboards: count.describe('How many it covers that the caller may see'),
    by: z.string().nullable().describe('Null for a window in the config'),
    schedule: scheduleSchema
      .nullable()
      .describe('When a window in the config recurs'),
    canEnd: z.boolean(),
  })
  .meta({ id: 'MaintenanceWindow' });

/**
 * A window that is in force or still to come, as far as the caller may see it.
 *
 * @public
 */
export type MaintenanceWindow = z.infer<typeof maintenanceWindowSchema>;

const MOST_NAMES = 1000;

function names(name: z.ZodType<string>): z.ZodOptional<z.ZodType<string[]>> {
  return arrayOf(name)
    .refine(
      all => all.length <= MOST_NAMES,
      `Expected ${MOST_NAMES} names at most.`,
    )
    .optional();
}

export const maintenanceBodySchema = z
  .strictObject({
    from: givenInstant
      .optional()
      .describe('Within a year. Absent or in the past means now'),
    until: givenInstant.describe(
      `Within ${LONGEST_MAINTENANCE_DAYS} days of the start`,
    ),
    reason: reasonSchema.describe('Shown to all who see a covered dashboard'),
    entities: names(z.string().max(500)),
    sources: names(z.string().max(500)),
    owners: names(entityRefSchema('default')),
  })
  .refine(
    ({ entities, sources, owners }) =>
      [entities, sources, owners].some(given => given?.length),
    'Name what it covers, in entities, sources or owners.',
  );

/**
 * What it takes to plan a window.
 *
 * @public
 */
export type MaintenanceBody = z.infer<typeof maintenanceBodySchema>;

const UNDER_MAINTENANCE = ' It is under maintenance until ';

/** A dashboard's reason, followed by its maintenance. */
export function withMaintenance(
  reason: string,
  until: string,
  why: string,
): string {
  return `${reason}${UNDER_MAINTENANCE}${until}: ${why}`;
}

/** A dashboard's reason, for a screen that shows the maintenance apart. */
export function withoutMaintenance(reason: string): string {
  return reason.split(UNDER_MAINTENANCE)[0];
}
