import { DIAGNOSIS_CAUSES } from 'backstage-plugin-data-refresh-common/internal';
import type { ActionContext } from './ActionContext';
import { resolveDashboard } from './resolveDashboard';
import { dashboardInput, upstreamOutput } from './schemas';

export function registerDiagnoseDashboard({
  registry,
  callerOf,
  operations,
}: ActionContext): void {
  registry.register({
    name: 'diagnose-dashboard',
    title: 'Diagnose a number that looks wrong',
    description:
      'Names what is known to be wrong with a dashboard or its upstreams, if anything (trouble). Then goes through four more reasons why a number may look wrong: a default filter (window), data that has yet to arrive (pending), a refresh that has stopped here or upstream (halted), and history of another origin (provenance). It starts nothing.',
    attributes: { readOnly: true, idempotent: true, destructive: false },
    schema: {
      input: () => dashboardInput,
      output: z => {
        const findings = z.array(
          z.object({
            text: z.string(),
            entityRef: z.string().optional(),
            check: z.string().optional(),
            runId: z.string().optional(),
          }),
        );
        return z.object({
          entityRef: z.string(),
          trouble: findings.describe(
            'What is known to be wrong, here or upstream',
          ),
          causes: z.array(
            z.object({
              id: z.enum(DIAGNOSIS_CAUSES),
              suspect: z
                .boolean()
                .describe('Whether it may explain the number'),
              findings,
            }),
          ),
          chain: z
            .array(upstreamOutput.extend({ depth: z.number() }))
            .describe('What it depends on, nearest first'),
        });
      },
    },
    async action({ input, credentials }) {
      const { dashboards } = operations;
      const caller = await callerOf(credentials);
      const entityRef = await resolveDashboard(
        dashboards,
        caller,
        input.dashboard,
      );
      return {
        output: {
          entityRef,
          ...(await dashboards.diagnosis(caller, entityRef)),
        },
      };
    },
  });
}
