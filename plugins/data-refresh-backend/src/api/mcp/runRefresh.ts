import type { ActionContext } from './ActionContext';
import { resolveDashboard } from './resolveDashboard';
import { dashboardInput, runOutput } from './schemas';

export function registerRunRefresh({
  registry,
  callerOf,
  operations,
}: ActionContext): void {
  registry.register({
    name: 'run-refresh',
    title: 'Refresh a dashboard now',
    description:
      'Queues a refresh of a dashboard, which queries its source or starts a job in the tool that refreshes it. Takes a whole name, title or ref. It does not wait: get-refresh-status says how the run went.',
    attributes: { readOnly: false, idempotent: false, destructive: false },
    schema: {
      input: () => dashboardInput,
      output: z => runOutput.extend({ entityRef: z.string() }),
    },
    async action({ input, credentials }) {
      const { dashboards, runs } = operations;
      const caller = await callerOf(credentials);
      const ref = await resolveDashboard(dashboards, caller, input.dashboard, {
        exact: true,
      });
      return { output: await runs.start(caller, ref, {}) };
    },
  });
}
