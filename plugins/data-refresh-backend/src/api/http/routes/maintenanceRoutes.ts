import {
  maintenanceBodySchema,
  maintenanceWindowSchema,
  pageSchema,
  scopeQuerySchema,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Operations } from '../../operations/Operations';
import { route, type Route } from '../Route';

export function maintenanceRoutes({ maintenance }: Operations): Route[] {
  return [
    route({
      id: 'listMaintenance',
      summary: 'The maintenance windows that are in force or still to come',
      method: 'get',
      path: '/maintenance',
      query: scopeQuerySchema,
      reply: pageSchema(maintenanceWindowSchema),
      handle: ({ caller, query }) => maintenance.list(caller, query),
    }),
    route({
      id: 'planMaintenance',
      summary: 'Plan a window in which alerts wait',
      method: 'post',
      path: '/maintenance',
      body: maintenanceBodySchema,
      status: 201,
      reply: maintenanceWindowSchema,
      handle: ({ caller, body }) => maintenance.plan(caller, body),
    }),
    route({
      id: 'endMaintenance',
      summary: 'End a window now, or call it off',
      method: 'delete',
      path: '/maintenance/:id',
      reply: maintenanceWindowSchema,
      handle: ({ caller, params }) => maintenance.end(caller, params.id),
    }),
  ];
}
