import { ITEM_TYPES } from 'backstage-plugin-data-refresh-common/internal';
import type { ActionContext } from './ActionContext';
import { dashboardOutput } from './schemas';

export function registerListRefreshProblems({
  registry,
  callerOf,
  operations,
}: ActionContext): void {
  registry.register({
    name: 'list-refresh-problems',
    title: 'List the dashboards, tables and jobs that need attention',
    description:
      'Lists the dashboards, tables and jobs whose numbers cannot be trusted now, by tier and then worst first, each with its verdict and the reason. It starts nothing.',
    attributes: { readOnly: true, idempotent: true, destructive: false },
    schema: {
      input: z =>
        z.object({
          entity: z
            .string()
            .optional()
            .describe(
              'An entity ref such as group:default/finance: only the dashboards that it links, owns, contains or depends on',
            ),
          type: z
            .array(z.enum(ITEM_TYPES))
            .min(1)
            .optional()
            .describe(
              'Only these types. A dashboard whose trouble lies upstream is not listed: its cause is',
            ),
          project: z
            .array(z.string())
            .min(1)
            .optional()
            .describe('Only what these projects discovered'),
          tag: z
            .array(z.string())
            .min(1)
            .optional()
            .describe('Only what has any of these tags'),
          cursor: z
            .string()
            .optional()
            .describe('The nextCursor of an earlier reply'),
        }),
      output: z =>
        z.object({
          total: z.number(),
          items: z.array(dashboardOutput),
          nextCursor: z.string().optional().describe('Set if there are more'),
          schedulerDelayed: z
            .boolean()
            .describe(
              'The scheduler has stopped, so nothing is being refreshed',
            ),
        }),
    },
    async action({ input, credentials }) {
      const { dashboards } = operations;
      const caller = await callerOf(credentials);
      const [page, { scheduler }] = await Promise.all([
        dashboards.list(caller, { ...input, needsAttention: true, limit: 100 }),
        dashboards.summary(caller, { entity: input.entity }),
      ]);
      return {
        output: {
          total: page.totalItems ?? page.items.length,
          items: page.items,
          nextCursor: page.pageInfo.nextCursor,
          schedulerDelayed: scheduler.delayed,
        },
      };
    },
  });
}
