import {
  compareQuerySchema,
  comparisonSchema,
  dataQuerySchema,
  datasetRowsSchema,
} from 'backstage-plugin-data-refresh-common';
import type { Operations } from '../../operations/Operations';
import { DASHBOARD, refOf, route, type Route } from '../Route';
import { MEDIA_TYPES, sendData } from '../sendData';

export function dataRoutes({ data }: Operations): Route[] {
  return [
    route({
      id: 'getData',
      summary:
        'The last good data, or that of one run, with an ETag and the verdict in X-Data-Refresh-Verdict',
      method: 'get',
      path: `${DASHBOARD}/data/:dataset`,
      query: dataQuerySchema,
      reply: datasetRowsSchema,
      alsoAs: [MEDIA_TYPES.csv, MEDIA_TYPES.parquet],
      handle: async call => {
        const { caller, params, query } = call;
        await sendData(
          call,
          await data.read(caller, refOf(params), params.dataset, query),
        );
      },
    }),
    route({
      id: 'getDataByKey',
      summary: 'The same, for the holder of a data key',
      method: 'get',
      path: '/keyed/data/:dataset',
      key: 'data',
      query: dataQuerySchema,
      reply: datasetRowsSchema,
      alsoAs: [MEDIA_TYPES.csv, MEDIA_TYPES.parquet],
      handle: async call => {
        const { caller, params, query } = call;
        await sendData(
          call,
          await data.read(caller, caller.key!.entityRef, params.dataset, query),
        );
      },
    }),
    route({
      id: 'compare',
      summary: 'The difference between two runs',
      method: 'get',
      path: `${DASHBOARD}/compare/:dataset`,
      query: compareQuerySchema,
      reply: comparisonSchema,
      handle: ({ caller, params, query }) =>
        data.compare(caller, refOf(params), params.dataset, query),
    }),
  ];
}
