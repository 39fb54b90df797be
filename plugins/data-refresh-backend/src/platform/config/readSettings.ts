import type { Config } from '@backstage/config';
import {
  durationSchema,
  durationToMillis,
  entityRefsSchema,
  listOf,
  mapping,
  routesSchema,
  timezoneSchema,
} from 'backstage-plugin-data-refresh-common/internal';
import bytes from 'bytes';
import { z } from 'zod';
import { maintenanceSchema, type RecurringWindow } from './maintenanceSchema';
import { parseConfig } from './parse';

const COUNT_HINT = 'Expected a whole number, 1 or more.';
const SIZE_HINT = 'Expected a size, such as 512MB or 2GB.';

/** Also from text, which is all that an environment variable can give. */
export const countSchema = z.coerce
  .number<unknown>(COUNT_HINT)
  .int(COUNT_HINT)
  .min(1, COUNT_HINT);

const sizeSchema = z
  .string(SIZE_HINT)
  .regex(/^\d+(\.\d+)? ?[kmgt]i?b$/i, SIZE_HINT)
  .transform(text => Number(bytes.parse(text.replace(/i/i, ''))))
  .refine(size => size > 0, SIZE_HINT);

export function millis(shortest: string): z.ZodType<number> {
  return durationSchema(shortest).transform(durationToMillis);
}

const httpUrl = z.url({
  protocol: /^https?$/,
  error: 'Expected an http or https URL.',
});

const planSchema = mapping({
  owners: entityRefsSchema('default').default([]),
  sources: listOf(z.string()).default([]),
  until: z.iso.date('Expected a date such as 2027-06-30.').optional(),
  limits: mapping({
    runTimePerMonth: millis('1s').optional(),
    storage: sizeSchema.optional(),
  }).default({}),
  renewUrl: httpUrl.optional(),
  notify: routesSchema('default').default([]),
}).refine(
  plan => plan.owners.length + plan.sources.length > 0,
  'Expected owners, sources or both.',
);

const settingsSchema = mapping({
  admins: entityRefsSchema('default').default([]),
  timezone: timezoneSchema.default('UTC'),
  catalog: mapping({ every: millis('1s').prefault('1m') }).prefault({}),
  sweepEvery: millis('100ms').prefault('1s'),
  missedAfter: millis('1m').prefault('1h'),
  maxParallel: countSchema.default(2),
  timeout: millis('1s').prefault('2h'),
  memoryLimit: sizeSchema.prefault('1GB'),
  maxSnapshotSize: sizeSchema.prefault('1GB'),
  keep: mapping({
    snapshots: countSchema.default(30),
    days: countSchema.default(35),
    size: sizeSchema.prefault('2GB'),
    runs: z
      .preprocess(
        given => (/^\d+$/.test(String(given)) ? `${given}d` : given),
        millis('1h'),
      )
      .prefault('90d'),
  }).prefault({}),
  storage: z.record(z.string(), z.unknown()).default({}),
  gateway: mapping({ name: z.string().min(1) }).optional(),
  pagePath: z.string().startsWith('/').default('/data-refresh'),
  heartbeat: mapping({ url: httpUrl }).optional(),
  email: z
    .looseObject({ allowedDomains: listOf(z.string().trim().toLowerCase()) })
    .optional(),
  channels: z.record(z.string(), z.unknown()).default({}),
  nameAffected: z.enum(['all', 'own']).optional(),
  ownerRoutes: z.record(z.string(), routesSchema('default')).default({}),
  monthlyReports: z.record(z.string(), routesSchema('default')).default({}),
  plans: z.record(z.string(), planSchema).default({}),
  maintenance: z.unknown().optional(),
  projects: z.record(z.string(), z.unknown()).default({}),
  sources: z.record(z.string(), z.unknown()).default({}),
});

/** The `dataRefresh` config, with times in milliseconds and sizes in bytes. */
export type Settings = z.output<typeof settingsSchema> & {
  /** The address of the plugin's page, for messages to link to. */
  pageUrl: string;
  maintenance: Record<string, RecurringWindow>;
};

export function readSettings(config: Config): Settings {
  const settings = parseConfig(
    settingsSchema,
    config.getOptional('dataRefresh') ?? {},
    ['dataRefresh'],
  );
  const baseUrl = config.getOptionalString('app.baseUrl') ?? '';
  return {
    nameAffected: config.getOptionalBoolean('permission.enabled')
      ? 'own'
      : 'all',
    ...settings,
    maintenance: parseConfig(
      maintenanceSchema(settings.timezone),
      settings.maintenance ?? {},
      ['dataRefresh', 'maintenance'],
    ),
    pageUrl: baseUrl.replace(/\/$/, '') + settings.pagePath,
  };
}
