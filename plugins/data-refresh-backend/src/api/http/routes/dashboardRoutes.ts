import {
  dashboardDetailSchema,
  dashboardSchema,
  dashboardsQuerySchema,
  diagnosisSchema,
  facetsSchema,
  pageSchema,
  scopeQuerySchema,
  summarySchema,
} from 'backstage-plugin-data-refresh-common';
import type { Operations } from '../../operations/Operations';
import { DASHBOARD, refOf, route, type Route } from '../Route';

export function dashboardRoutes({ dashboards }: Operations): Route[] {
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
      id: 'getDiagnosis',
      summary:
        'Why a number may look wrong, and the chain of upstream verdicts',
      method: 'get',
      path: `${DASHBOARD}/diagnosis`,
      reply: diagnosisSchema,
      handle: ({ caller, params }) =>
        dashboards.diagnosis(caller, refOf(params)),
    }),
  ];
}
