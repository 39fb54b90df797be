import { parseEntityRef, stringifyEntityRef } from '@backstage/catalog-model';
import {
  durationSchema,
  durationToMillis,
  entityRefsSchema,
  listOf,
  LONGEST_MAINTENANCE_DAYS,
  mapping,
  reasonSchema,
  scheduleInputSchema,
  type Schedule,
} from 'backstage-plugin-data-refresh-common/internal';
import { z } from 'zod';
import { DAY } from '../time';

/** One entry of `dataRefresh.maintenance`. */
export interface RecurringWindow {
  schedule: Schedule;
  duration: number;
  reason: string;
  entities: string[];
  sources: string[];
  owners: string[];
}

const dashboardRef = z
  .string()
  .regex(
    /^([^:/]+:)?([^:/]+\/)?[^:/]+$/,
    'Expected an entity ref, such as resource:default/sales.',
  )
  .transform(ref =>
    stringifyEntityRef(parseEntityRef(ref, { defaultKind: 'resource' })),
  );

/** `timezone` is for the schedules that name none. */
export function maintenanceSchema(
  timezone: string,
): z.ZodType<Record<string, RecurringWindow>> {
  return z.record(
    z.string(),
    mapping({
      schedule: scheduleInputSchema(timezone).refine(
        schedule =>
          typeof schedule === 'object' &&
          ('times' in schedule || 'cron' in schedule),
        'Expected times or cron, to say when the window begins.',
      ),
      duration: durationSchema('1m')
        .transform(durationToMillis)
        .refine(
          length => length <= LONGEST_MAINTENANCE_DAYS * DAY,
          `Must be at most ${LONGEST_MAINTENANCE_DAYS} days.`,
        ),
      reason: reasonSchema,
      entities: listOf(dashboardRef).default([]),
      sources: listOf(z.string()).default([]),
      owners: entityRefsSchema('default').default([]),
    }).refine(
      ({ entities, sources, owners }) =>
        [entities, sources, owners].some(given => given?.length),
      'Name what it covers, in entities, sources or owners.',
    ),
  );
}
