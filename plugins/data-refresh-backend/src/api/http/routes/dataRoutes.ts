import {
  compareQuerySchema,
  comparisonSchema,
  dataQuerySchema,
  datasetRowsSchema,
  type DataQuery,
} from 'backstage-plugin-data-refresh-common';
import type { Operations } from '../../operations/Operations';
import { DASHBOARD, route, type Call, type Route } from '../Route';
import { MEDIA_TYPES, sendData } from '../sendData';

export function dataRoutes({ data }: Operations): Route[] {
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
      id: 'compare',
      summary: 'The difference between two runs',
      method: 'get',
      path: `${DASHBOARD}/compare/:dataset`,
      query: compareQuerySchema,
      reply: comparisonSchema,
      handle: ({ caller, params, ref, query }) =>
        data.compare(caller, ref, params.dataset, query),
    }),
  ];
}
