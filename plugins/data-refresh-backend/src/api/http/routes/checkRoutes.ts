import {
  checkListSchema,
  checkProposalsSchema,
} from 'backstage-plugin-data-refresh-common';
import type { Operations } from '../../operations/Operations';
import { DASHBOARD, refOf, route, type Route } from '../Route';

export function checkRoutes({ checks }: Operations): Route[] {
  return [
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
  ];
}
