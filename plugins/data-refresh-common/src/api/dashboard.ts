import { z } from 'zod';
import { DASHBOARD_STATES, DEADLINES } from '../definition/states';
import { TIERS } from '../definition/tier';
import { scheduleSchema } from '../schedule/Schedule';
import { totalsSchema } from './activity';
import { checkTallySchema } from './check';
import { failureSchema } from './failure';
import { muteSchema } from './incident';
import { maintenanceSchema } from './maintenance';
import { lapseSchema } from './plan';
import { abilitiesSchema, count, instant } from './parts';
import { REFRESH_KINDS, runSchema } from './run';
import { settingsSchema } from './settings';
import { upstreamTroubleSchema } from './upstream';
import { VERDICTS } from './verdict';

/** What has a verdict. A written entity with any other `spec.type` counts as a dashboard. */
export const ITEM_TYPES = ['dashboard', 'table', 'job'] as const;
export type ItemType = (typeof ITEM_TYPES)[number];

export const dashboardSchema = z
  .object({
    entityRef: z.string(),
    name: z.string(),
    title: z.string(),
    type: z.enum(ITEM_TYPES),
    project: z.string().nullable().describe('The project that discovered it'),
    tags: z.array(z.string()),
    owner: z.string().nullable().describe("The owner's entity ref"),
    tier: z
      .literal(TIERS)
      .describe(
        'Its own tier, or that of anything more important downstream that the caller may see',
      ),
    ownTier: z.literal(TIERS).describe('The tier in its definition'),
    runbook: z
      .string()
      .nullable()
      .describe('A link to what to do when it is in trouble'),
    source: z.string().nullable(),
    kind: z
      .enum(REFRESH_KINDS)
      .describe('A pushed one cannot be run or cancelled from here'),
    links: z.array(z.object({ url: z.string(), title: z.string().optional() })),
    verdict: z.enum(VERDICTS),
    needsAttention: z.boolean(),
    reason: z.string().describe('Why it has that verdict, in a sentence'),
    problems: z
      .array(z.object({ path: z.string(), message: z.string() }))
      .describe('What makes the definition invalid'),
    catalogWarnings: z
      .array(z.string())
      .describe('What the catalog lacks or cannot read for it, in sentences'),
    schedule: scheduleSchema.nullable().describe('Null while invalid'),
    deadline: z
      .enum(DEADLINES)
      .describe(
        'With `upstream`, its verdict and age are those of what it reads',
      ),
    state: z.enum(DASHBOARD_STATES),
    overridden: z.boolean().describe('Some setting differs from the catalog'),
    version: count.nullable().describe('Null if it has never been valid'),
    nextRunAt: instant.nullable(),
    nextRunIsRetry: z.boolean(),
    staleAt: instant.nullable(),
    lastSuccessAt: instant.nullable(),
    consecutiveFailures: count,
    failure: failureSchema
      .nullable()
      .describe('The latest failure, until a run succeeds'),
    checks: checkTallySchema,
    upstream: upstreamTroubleSchema
      .nullable()
      .describe('Null when all is well upstream'),
    affects: count.describe(
      'How many dashboards downstream its trouble reaches, tables and jobs aside',
    ),
    affected: z
      .array(z.object({ entityRef: z.string(), title: z.string() }))
      .describe(
        'The five of those that matter most: by tier, and then the nearest',
      ),
    openIncidents: count,
    mute: muteSchema.nullable().describe('While alerts are muted'),
    maintenance: maintenanceSchema
      .nullable()
      .describe('While it is under maintenance'),
    lapse: lapseSchema.nullable().describe('While its plan is lapsed'),
    lastRun: runSchema.nullable().describe('The latest finished run'),
    activeRun: runSchema.nullable().describe('The queued or running one'),
    served: z
      .object({
        runId: z.string(),
        version: count,
        rows: count,
        datasets: z.array(z.string()),
        runner: z.string().nullable(),
        outdated: z
          .boolean()
          .describe('Whether another version of the query produced it'),
      })
      .nullable()
      .describe('The last good data'),
    can: abilitiesSchema,
  })
  .meta({ id: 'Dashboard' });

/**
 * A dashboard, table or job, with its verdict.
 *
 * @public
 */
export type Dashboard = z.infer<typeof dashboardSchema>;

export const dashboardDetailSchema = dashboardSchema
  .extend({
    totals: totalsSchema,
    target: z
      .record(z.string(), z.unknown())
      .nullable()
      .describe('What it follows in another tool'),
    settings: settingsSchema.nullable().describe('Null while it is invalid'),
    datasets: z
      .array(
        z.object({
          name: z.string(),
          sql: z.string(),
          keys: z.array(z.string()),
        }),
      )
      .describe('Its queries; empty while it is invalid'),
  })
  .meta({ id: 'DashboardDetail' });

/**
 * A {@link Dashboard} with its queries and settings.
 *
 * @public
 */
export type DashboardDetail = z.infer<typeof dashboardDetailSchema>;

export const facetsSchema = z
  .object({
    owners: z.array(z.string()),
    sources: z.array(z.string()),
    types: z.array(z.enum(ITEM_TYPES)),
    projects: z.array(z.string()),
    tags: z.array(z.string()),
  })
  .meta({ id: 'Facets', description: 'The values that filters can take' });

/**
 * The values that filters can take.
 *
 * @public
 */
export type Facets = z.infer<typeof facetsSchema>;
