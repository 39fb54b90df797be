import { CHECK_STATES } from 'backstage-plugin-data-refresh-common/internal';
import type { ActionContext } from './ActionContext';
import { resolveDashboard } from './resolveDashboard';
import {
  dashboardInput,
  dashboardOutput,
  runOutput,
  upstreamOutput,
} from './schemas';

const RECENT_RUNS = 5;

export function registerGetRefreshStatus({
  registry,
  callerOf,
  operations,
}: ActionContext): void {
  registry.register({
    name: 'get-refresh-status',
    title: 'Get the refresh status of a dashboard',
    description:
      "Says whether a dashboard's numbers can be trusted now: its verdict and the reason, schedule, next run, failure streak, checks, monitors that have found something, trouble upstream and recent runs. It starts nothing.",
    attributes: { readOnly: true, idempotent: true, destructive: false },
    schema: {
      input: () => dashboardInput,
      output: z =>
        dashboardOutput.extend({
          state: z.string(),
          schedule: z.union([z.string(), z.record(z.unknown())]).nullable(),
          staleAt: z.string().nullable(),
          problems: z
            .array(z.object({ path: z.string(), message: z.string() }))
            .describe('What makes its definition invalid'),
          catalogWarnings: z.array(z.string()),
          checks: z.array(
            z.object({
              name: z.string(),
              state: z.enum(CHECK_STATES),
              severity: z.string(),
              blocking: z.boolean(),
              message: z.string(),
              checkedAt: z.string().nullable(),
            }),
          ),
          upstream: z
            .object({
              causes: z.array(upstreamOutput),
              otherCauses: z.number(),
              gone: z
                .array(z.string())
                .describe('Upstreams that have left the catalog'),
              readWhileBroken: z.boolean(),
            })
            .nullable()
            .describe('Null when all is well upstream'),
          recentRuns: z.array(runOutput).describe('Newest first'),
        }),
    },
    async action({ input, credentials }) {
      const { dashboards, checks, runs } = operations;
      const caller = await callerOf(credentials);
      const ref = await resolveDashboard(dashboards, caller, input.dashboard);
      const [dashboard, results, recent] = await Promise.all([
        dashboards.get(caller, ref),
        checks.list(caller, ref),
        runs.listOf(caller, ref, { limit: RECENT_RUNS }),
      ]);
      return {
        output: {
          ...dashboard,
          checks: results.items.filter(
            ({ automatic, state }) => !automatic || state === 'failed',
          ),
          recentRuns: recent.items,
        },
      };
    },
  });
}
