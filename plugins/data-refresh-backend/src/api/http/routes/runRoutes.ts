import {
  dashboardRunsQuerySchema,
  pageSchema,
  runSchema,
  runsQuerySchema,
  startRunBodySchema,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Operations } from '../../operations/Operations';
import { DASHBOARD, route, type Route } from '../Route';

export function runRoutes({ runs }: Operations): Route[] {
  return [
    route({
      id: 'listRuns',
      summary: 'Runs, newest first',
      method: 'get',
      path: '/runs',
      query: runsQuerySchema,
      reply: pageSchema(runSchema),
      handle: ({ caller, query }) => runs.list(caller, query),
    }),
    route({
      id: 'listDashboardRuns',
      summary: "One dashboard's runs, newest first",
      method: 'get',
      path: `${DASHBOARD}/runs`,
      query: dashboardRunsQuerySchema,
      reply: pageSchema(runSchema),
      handle: ({ caller, ref, query }) => runs.listOf(caller, ref, query),
    }),
    route({
      id: 'startRun',
      summary:
        'Run now. 409 if a run is in flight or the definition is invalid',
      method: 'post',
      path: `${DASHBOARD}/runs`,
      status: 202,
      reply: runSchema,
      body: startRunBodySchema,
      handle: ({ caller, ref, body }) => runs.start(caller, ref, body),
    }),
    route({
      id: 'getRun',
      summary: 'One run',
      method: 'get',
      path: '/runs/:id',
      reply: runSchema,
      handle: ({ caller, params }) => runs.get(caller, params.id),
    }),
    route({
      id: 'cancelRun',
      summary: 'Cancel a run. 409 if it has ended',
      method: 'post',
      path: '/runs/:id/cancel',
      status: 202,
      reply: runSchema,
      handle: ({ caller, params }) => runs.cancel(caller, params.id),
    }),
  ];
}
