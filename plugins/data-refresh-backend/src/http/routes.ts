import {
  checkListSchema,
  checkProposalsSchema,
  dashboardDetailSchema,
  dashboardRunsQuerySchema,
  dashboardSchema,
  dashboardsQuerySchema,
  dataQuerySchema,
  datasetRowsSchema,
  diagnosisSchema,
  facetsSchema,
  pageSchema,
  runSchema,
  runsQuerySchema,
  scopeQuerySchema,
  startRunBodySchema,
  summarySchema,
} from 'backstage-plugin-data-refresh-common';
import type { Operations } from '../operations/Operations';
import { route, type Route } from './Route';
import { MEDIA_TYPES, sendData } from './sendData';

const DASHBOARD = '/dashboards/:kind/:namespace/:name';

function refOf({ kind, namespace, name }: Record<string, string>): string {
  return `${kind}:${namespace}/${name}`.toLowerCase();
}

/** The routes that need a signed-in user or a service token. */
export function createRoutes({
  dashboards,
  runs,
  checks,
  data,
}: Operations): Route[] {
  return [
    route({
      id: 'getSummary',
      summary: 'Counts by verdict, and the top three that need attention',
      method: 'get',
      path: '/summary',
      query: scopeQuerySchema,
      reply: summarySchema,
      handle: ({ caller, query }) => dashboards.summary(caller, query),
    }),
    route({
      id: 'getFacets',
      summary: 'The owners and sources that dashboards have',
      method: 'get',
      path: '/facets',
      query: scopeQuerySchema,
      reply: facetsSchema,
      handle: ({ caller, query }) => dashboards.facets(caller, query),
    }),
    route({
      id: 'listDashboards',
      summary: 'Dashboards, problems first by default',
      method: 'get',
      path: '/dashboards',
      query: dashboardsQuerySchema,
      reply: pageSchema(dashboardSchema),
      handle: ({ caller, query }) => dashboards.list(caller, query),
    }),
    route({
      id: 'getDashboard',
      summary: 'One dashboard, with its queries',
      method: 'get',
      path: DASHBOARD,
      reply: dashboardDetailSchema,
      handle: ({ caller, params }) => dashboards.get(caller, refOf(params)),
    }),
    route({
      id: 'listDashboardRuns',
      summary: "One dashboard's runs, newest first",
      method: 'get',
      path: `${DASHBOARD}/runs`,
      query: dashboardRunsQuerySchema,
      reply: pageSchema(runSchema),
      handle: ({ caller, params, query }) =>
        runs.listOf(caller, refOf(params), query),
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
      handle: ({ caller, params, body }) =>
        runs.start(caller, refOf(params), body),
    }),
    route({
      id: 'listChecks',
      summary:
        'Each check with its state and evidence, and the columns they cover',
      method: 'get',
      path: `${DASHBOARD}/checks`,
      reply: checkListSchema,
      handle: ({ caller, params }) => checks.list(caller, refOf(params)),
    }),
    route({
      id: 'runChecks',
      summary: 'Run every check now, on the served data or its source',
      method: 'post',
      path: `${DASHBOARD}/checks/run`,
      status: 202,
      reply: checkListSchema,
      handle: ({ caller, params }) => checks.run(caller, refOf(params)),
    }),
    route({
      id: 'proposeChecks',
      summary: 'Checks that suit the served data',
      method: 'get',
      path: `${DASHBOARD}/checks/proposals`,
      reply: checkProposalsSchema,
      handle: ({ caller, params }) => checks.propose(caller, refOf(params)),
    }),
    route({
      id: 'getDiagnosis',
      summary:
        'Why a number may look wrong, and the chain of upstream verdicts',
      method: 'get',
      path: `${DASHBOARD}/diagnosis`,
      reply: diagnosisSchema,
      handle: ({ caller, params }) =>
        dashboards.diagnosis(caller, refOf(params)),
    }),
    route({
      id: 'getData',
      summary:
        'The last good data, or that of one run, with an ETag and the verdict in X-Data-Refresh-Verdict',
      method: 'get',
      path: `${DASHBOARD}/data/:dataset`,
      query: dataQuerySchema,
      reply: datasetRowsSchema,
      alsoAs: [MEDIA_TYPES.csv, MEDIA_TYPES.parquet],
      handle: async call => {
        const { caller, params, query } = call;
        await sendData(
          call,
          await data.read(caller, refOf(params), params.dataset, query),
        );
      },
    }),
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
