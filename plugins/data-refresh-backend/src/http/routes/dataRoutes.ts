import {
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
  ];
}
