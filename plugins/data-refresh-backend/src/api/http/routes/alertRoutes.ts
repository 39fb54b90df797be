import {
  dashboardSchema,
  incidentSchema,
  muteBodySchema,
  pageQuerySchema,
  pageSchema,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Operations } from '../../operations/Operations';
import { DASHBOARD, route, type Route } from '../Route';

export function alertRoutes({ alerts }: Operations): Route[] {
  return [
    route({
      id: 'listIncidents',
      summary: 'Its incidents, newest first, with who was told',
      method: 'get',
      path: `${DASHBOARD}/incidents`,
      query: pageQuerySchema,
      reply: pageSchema(incidentSchema),
      handle: ({ caller, ref, query }) => alerts.list(caller, ref, query),
    }),
    route({
      id: 'acknowledge',
      summary: 'Stop the reminders of its open incidents. 409 if there is none',
      method: 'post',
      path: `${DASHBOARD}/acknowledge`,
      reply: dashboardSchema,
      handle: ({ caller, ref }) => alerts.acknowledge(caller, ref),
    }),
    route({
      id: 'mute',
      summary: 'Hold back its alerts until a time',
      method: 'put',
      path: `${DASHBOARD}/mute`,
      body: muteBodySchema,
      reply: dashboardSchema,
      handle: ({ caller, ref, body }) => alerts.mute(caller, ref, body),
    }),
    route({
      id: 'unmute',
      summary: 'End a mute',
      method: 'delete',
      path: `${DASHBOARD}/mute`,
      reply: dashboardSchema,
      handle: ({ caller, ref }) => alerts.unmute(caller, ref),
    }),
  ];
}
