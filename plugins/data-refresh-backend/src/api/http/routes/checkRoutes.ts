import {
  checkListSchema,
  checkNameSchema,
  checkProposalsSchema,
  checkSeriesSchema,
} from 'backstage-plugin-data-refresh-common/internal';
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
      id: 'getCheckSeries',
      summary: "A check's measured values, and the bands that were expected",
      method: 'get',
      path: `${DASHBOARD}/checks/series`,
      query: checkNameSchema,
      reply: checkSeriesSchema,
      handle: ({ caller, ref, query }) =>
        checks.series(caller, ref, query.check),
    }),
    route({
      id: 'markNormal',
      summary:
        "Accept a monitor's failure as normal. If it holds data back, this starts a run",
      method: 'post',
      path: `${DASHBOARD}/checks/normal`,
      body: checkNameSchema,
      reply: checkListSchema,
      handle: ({ caller, ref, body }) =>
        checks.markNormal(caller, ref, body.check),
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
