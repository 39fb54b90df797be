import {
  dashboardDetailSchema,
  settingsBodySchema,
} from 'backstage-plugin-data-refresh-common';
import type { Operations } from '../../operations/Operations';
import { DASHBOARD, refOf, route, type Route } from '../Route';

export function settingsRoutes({ settings }: Operations): Route[] {
  return [
    route({
      id: 'changeSettings',
      summary: 'Override its schedule, state or recipients',
      method: 'patch',
      path: `${DASHBOARD}/settings`,
      body: settingsBodySchema,
      reply: dashboardDetailSchema,
      handle: ({ caller, params, body }) =>
        settings.change(caller, refOf(params), body),
    }),
    route({
      id: 'revertSettings',
      summary: 'Go back to what the catalog says',
      method: 'delete',
      path: `${DASHBOARD}/settings`,
      reply: dashboardDetailSchema,
      handle: ({ caller, params }) =>
        settings.change(caller, refOf(params), {
          schedule: null,
          state: null,
          alerts: null,
        }),
    }),
  ];
}
