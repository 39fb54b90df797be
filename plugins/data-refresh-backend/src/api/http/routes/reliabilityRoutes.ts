import {
  reliabilityQuerySchema,
  reliabilitySchema,
  verdictHistorySchema,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Operations } from '../../operations/Operations';
import { toCsv } from '../../reliability/toCsv';
import { DASHBOARD, route, type Route } from '../Route';
import { MEDIA_TYPES } from '../sendData';

export function reliabilityRoutes({ reliability }: Operations): Route[] {
  return [
    route({
      id: 'getReliability',
      summary:
        'How reliable each team, tier and dashboard was in a period, and in the one before',
      method: 'get',
      path: '/reliability',
      query: reliabilityQuerySchema,
      reply: reliabilitySchema,
      alsoAs: [MEDIA_TYPES.csv],
      async handle({ caller, query, response }) {
        const report = await reliability.report(caller, query);
        if (query.format !== 'csv') {
          return report;
        }
        response.attachment(`reliability-${report.month}.csv`);
        response.send(toCsv(report));
        return undefined;
      },
    }),
    route({
      id: 'getVerdictHistory',
      summary: "A dashboard's verdicts over the last 90 days",
      method: 'get',
      path: `${DASHBOARD}/verdicts`,
      reply: verdictHistorySchema,
      handle: ({ caller, ref }) => reliability.history(caller, ref),
    }),
  ];
}
