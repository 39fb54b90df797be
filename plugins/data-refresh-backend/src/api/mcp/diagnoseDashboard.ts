import { DIAGNOSIS_CAUSES } from 'backstage-plugin-data-refresh-common';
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
      'Goes through the four reasons why a number on a dashboard may look wrong: a default filter (window), data that has yet to arrive (pending), a refresh that has stopped here or upstream (halted), and history of another origin (provenance). It starts nothing.',
    attributes: { readOnly: true, idempotent: true, destructive: false },
    schema: {
      input: () => dashboardInput,
      output: z =>
        z.object({
          entityRef: z.string(),
          causes: z.array(
            z.object({
              id: z.enum(DIAGNOSIS_CAUSES),
              suspect: z
                .boolean()
                .describe('Whether it may explain the number'),
              findings: z.array(
                z.object({
                  text: z.string(),
                  entityRef: z.string().optional(),
                }),
              ),
            }),
          ),
          chain: z
            .array(upstreamOutput.extend({ depth: z.number() }))
            .describe('What it depends on, nearest first'),
        }),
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
