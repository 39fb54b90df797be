import {
  activityPageSchema,
  activityQuerySchema,
  dashboardDetailSchema,
  dashboardSchema,
  dashboardsQuerySchema,
  diagnosisSchema,
  facetsSchema,
  pageSchema,
  schedulePreviewBodySchema,
  schedulePreviewSchema,
  scopeQuerySchema,
  settingsBodySchema,
  summarySchema,
  timelineQuerySchema,
  timelineSchema,
} from 'backstage-plugin-data-refresh-common';
import type { Operations } from '../../operations/Operations';
import { DASHBOARD, route, type Route } from '../Route';

export function dashboardRoutes({
  dashboards,
  overview,
  settings,
}: Operations): Route[] {
  return [
    route({
      id: 'getSummary',
      summary: 'Counts by verdict and state, and what needs attention',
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
      handle: ({ caller, ref }) => dashboards.get(caller, ref),
    }),
    route({
      id: 'getDiagnosis',
      summary:
        'Why a number may look wrong, and the chain of upstream verdicts',
      method: 'get',
      path: `${DASHBOARD}/diagnosis`,
      reply: diagnosisSchema,
      handle: ({ caller, ref }) => dashboards.diagnosis(caller, ref),
    }),
    route({
      id: 'getTimeline',
      summary: 'The last day and the next hours, a lane for each dashboard',
      method: 'get',
      path: '/timeline',
      query: timelineQuerySchema,
      reply: timelineSchema,
      handle: ({ caller, query }) => overview.timeline(caller, query),
    }),
    route({
      id: 'listActivity',
      summary:
        'What has been changed, run by hand, exported and sent, newest first',
      method: 'get',
      path: '/activity',
      query: activityQuerySchema,
      reply: activityPageSchema,
      handle: ({ caller, query }) => overview.activity(caller, query),
    }),
    route({
      id: 'changeSettings',
      summary: 'Override its schedule, state or recipients',
      method: 'patch',
      path: `${DASHBOARD}/settings`,
      body: settingsBodySchema,
      reply: dashboardDetailSchema,
      handle: ({ caller, ref, body }) => settings.change(caller, ref, body),
    }),
    route({
      id: 'previewSchedule',
      summary: 'When it would next run with a schedule. Nothing is changed',
      method: 'post',
      path: `${DASHBOARD}/schedule-preview`,
      body: schedulePreviewBodySchema,
      reply: schedulePreviewSchema,
      handle: ({ caller, ref, body }) => settings.preview(caller, ref, body),
    }),
    route({
      id: 'revertSettings',
      summary: 'Go back to what the catalog says',
      method: 'delete',
      path: `${DASHBOARD}/settings`,
      reply: dashboardDetailSchema,
      handle: ({ caller, ref }) =>
        settings.change(caller, ref, {
          schedule: null,
          state: null,
          alerts: null,
        }),
    }),
  ];
}
