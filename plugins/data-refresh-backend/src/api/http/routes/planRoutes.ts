import {
  pageSchema,
  planSchema,
  suspensionBodySchema,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Operations } from '../../operations/Operations';
import { route, type Route } from '../Route';

export function planRoutes({ plans }: Operations): Route[] {
  return [
    route({
      id: 'listPlans',
      summary: 'Each plan, and what it has used',
      method: 'get',
      path: '/plans',
      reply: pageSchema(planSchema),
      handle: ({ caller }) => plans.list(caller),
    }),
    route({
      id: 'suspendPlan',
      summary: "Stop a plan's refreshes",
      method: 'put',
      path: '/plans/:name/suspension',
      body: suspensionBodySchema,
      reply: planSchema,
      handle: ({ caller, params, body }) =>
        plans.suspend(caller, params.name, body),
    }),
    route({
      id: 'resumePlan',
      summary: 'End a suspension',
      method: 'delete',
      path: '/plans/:name/suspension',
      reply: planSchema,
      handle: ({ caller, params }) => plans.suspend(caller, params.name, null),
    }),
  ];
}
