import {
  compareQuerySchema,
  compareRunsQuerySchema,
  comparisonSchema,
  dataQuerySchema,
  datasetRowsSchema,
  runComparisonSchema,
  type DataQuery,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Operations } from '../../operations/Operations';
import { DASHBOARD, route, type Call, type Route } from '../Route';
import { MEDIA_TYPES, sendComparison, sendData } from '../sendData';

export function dataRoutes({ data, comparisons }: Operations): Route[] {
  const read = {
    method: 'get' as const,
    query: dataQuerySchema,
    reply: datasetRowsSchema,
    alsoAs: [MEDIA_TYPES.csv, MEDIA_TYPES.parquet],
    async handle(call: Call<DataQuery>): Promise<void> {
      const { caller, params, query } = call;
      await sendData(
        call,
        await data.read(caller, call.ref, params.dataset, query),
      );
    },
  };
  return [
    route({
      ...read,
      id: 'getData',
      summary:
        'The last good data, or that of one run, with an ETag and the verdict in X-Data-Refresh-Verdict',
      path: `${DASHBOARD}/data/:dataset`,
    }),
    route({
      ...read,
      id: 'getDataByKey',
      summary: 'The same, for the holder of a data key',
      path: '/keyed/data/:dataset',
      key: 'data',
    }),
    route({
      id: 'compareRuns',
      summary: 'Which datasets differ between two runs',
      method: 'get',
      path: `${DASHBOARD}/compare`,
      query: compareRunsQuerySchema,
      reply: runComparisonSchema,
      handle: ({ caller, ref, query }) =>
        comparisons.ofRuns(caller, ref, query),
    }),
    route({
      id: 'compare',
      summary: 'The columns and rows of a dataset that differ between two runs',
      method: 'get',
      path: `${DASHBOARD}/compare/:dataset`,
      query: compareQuerySchema,
      reply: comparisonSchema,
      alsoAs: [MEDIA_TYPES.csv],
      handle: async ({ caller, params, ref, query, response }) =>
        sendComparison(
          response,
          await comparisons.ofDataset(caller, ref, params.dataset, query),
        ),
    }),
  ];
}
