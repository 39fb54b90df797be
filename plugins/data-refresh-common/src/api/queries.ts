import { z } from 'zod';
import { DASHBOARD_STATES } from '../definition/states';
import { TIERS } from '../definition/tier';
import { ACTIVITY_KINDS, ACTIVITY_STATUSES } from './activity';
import { ITEM_TYPES } from './dashboard';
import { DATA_FORMATS } from './data';
import { givenInstant } from './parts';
import { RUN_STATUSES } from './run';
import { rowSelectionSchema } from './selection';
import { VERDICTS } from './verdict';

export const DASHBOARD_SORTS = [
  'problems',
  'nextRun',
  'lastRun',
  'name',
] as const;
export type DashboardSort = (typeof DASHBOARD_SORTS)[number];

/** A parameter that is repeated, or holds values separated by commas. */
function several<T extends z.ZodType>(item: T) {
  return z
    .preprocess(
      given => [given].flat().flatMap(value => String(value).split(',')),
      z.array(item),
    )
    .optional();
}

const flag = z
  .enum(['true', 'false'])
  .transform(value => value === 'true')
  .optional();

const paging = {
  limit: z.coerce.number().int().min(1).max(500).optional(),
  cursor: z.string().optional().describe('`pageInfo.nextCursor` of a page'),
};

export const pageQuerySchema = z.strictObject(paging);

/** @public */
export type PageQuery = z.infer<typeof pageQuerySchema>;

export const scopeQuerySchema = z.strictObject({
  entity: z
    .string()
    .optional()
    .describe(
      'An entity ref: only the dashboards that it is, links, owns, contains or depends on',
    ),
});

/** @public */
export type ScopeQuery = z.infer<typeof scopeQuerySchema>;

export const dashboardsQuerySchema = scopeQuerySchema.extend({
  verdict: several(z.enum(VERDICTS)),
  state: several(z.enum(DASHBOARD_STATES)),
  stoppedBy: z
    .string()
    .optional()
    .describe('A lapsed plan: only the dashboards that it has stopped'),
  owner: several(z.string()),
  source: several(z.string()),
  type: several(z.enum(ITEM_TYPES)),
  project: several(z.string()),
  tag: several(z.string()).describe('Only what has any of these tags'),
  search: z.string().max(200).optional().describe('Part of a title or name'),
  mine: flag.describe("`true`: only those of the caller and caller's groups"),
  following: flag.describe('`true`: only those that the caller follows'),
  needsAttention: flag,
  inProgress: flag,
  sort: z.enum(DASHBOARD_SORTS).optional(),
  ...paging,
});

/** @public */
export type DashboardsQuery = z.infer<typeof dashboardsQuerySchema>;

export const dashboardRunsQuerySchema = z.strictObject({
  status: several(z.enum(RUN_STATUSES)),
  ...paging,
});

/** @public */
export type DashboardRunsQuery = z.infer<typeof dashboardRunsQuerySchema>;

export const runsQuerySchema = dashboardRunsQuerySchema.extend(
  scopeQuerySchema.shape,
);

/** @public */
export type RunsQuery = z.infer<typeof runsQuerySchema>;

const exact = flag.describe(
  '`true`: in CSV, text that a spreadsheet would run gets no leading apostrophe',
);

export const dataQuerySchema = rowSelectionSchema.extend({
  run: z.string().optional().describe('A run id; by default the last good run'),
  format: z.enum(DATA_FORMATS).optional(),
  exact,
  limit: z.coerce.number().int().min(0).optional(),
  offset: z.coerce.number().int().min(0).optional(),
});

/** @public */
export type DataQuery = z.infer<typeof dataQuerySchema>;

export const compareRunsQuerySchema = z.strictObject({
  from: z.string().describe('A run id'),
  to: z.string().optional().describe('By default the last good run'),
});

/** @public */
export type CompareRunsQuery = z.infer<typeof compareRunsQuerySchema>;

export const compareQuerySchema = compareRunsQuerySchema.extend({
  format: z.enum(['json', 'csv']).optional(),
  exact,
  limit: dataQuerySchema.shape.limit.describe('Of each list; 100 by default'),
  offset: dataQuerySchema.shape.offset,
});

/** @public */
export type CompareQuery = z.infer<typeof compareQuerySchema>;

export const timelineQuerySchema = scopeQuerySchema.extend({
  search: dashboardsQuerySchema.shape.search,
  ...paging,
});

/** @public */
export type TimelineQuery = z.infer<typeof timelineQuerySchema>;

export const incidentsQuerySchema = scopeQuerySchema.extend({
  state: z.enum(['open', 'closed']).optional().describe('By default, `open`'),
  owner: several(z.string()),
  assignee: several(z.string()).describe('Users, `me` or `nobody`'),
  tier: several(z.coerce.number().pipe(z.literal(TIERS))),
  acknowledged: flag,
  search: dashboardsQuerySchema.shape.search,
  ...paging,
});

/** @public */
export type IncidentsQuery = z.infer<typeof incidentsQuerySchema>;

export const activityQuerySchema = scopeQuerySchema.extend({
  kind: several(z.enum(ACTIVITY_KINDS)),
  status: several(z.enum(ACTIVITY_STATUSES)),
  since: givenInstant.optional(),
  until: givenInstant.optional(),
  ...paging,
});

/** @public */
export type ActivityQuery = z.infer<typeof activityQuerySchema>;
