import {
  checkListSchema,
  checkProposalsSchema,
} from 'backstage-plugin-data-refresh-common';
import type { Operations } from '../../operations/Operations';
import { DASHBOARD, route, type Route } from '../Route';

export function checkRoutes({ checks }: Operations): Route[] {
  return [
    route({
      id: 'listChecks',
      summary:
        'Each check with its state and evidence, and the columns they cover',
      method: 'get',
      path: `${DASHBOARD}/checks`,
      reply: checkListSchema,
      handle: ({ caller, ref }) => checks.list(caller, ref),
    }),
    route({
      id: 'runChecks',
      summary: 'Run every check now, on the served data or its source',
      method: 'post',
      path: `${DASHBOARD}/checks/run`,
      status: 202,
      reply: checkListSchema,
      handle: ({ caller, ref }) => checks.run(caller, ref),
    }),
    route({
      id: 'proposeChecks',
      summary: 'Checks that suit the served data',
      method: 'get',
      path: `${DASHBOARD}/checks/proposals`,
      reply: checkProposalsSchema,
      handle: ({ caller, ref }) => checks.propose(caller, ref),
    }),
  ];
}
