import type { QueryCost } from 'backstage-plugin-data-refresh-node/driver';
import type { Connection } from 'snowflake-sdk';

interface SerializedConnection {
  services: { sf: { tokenInfo: { sessionToken: string } } };
}

interface QueryStatus {
  data?: {
    queries?: { totalDuration?: number; stats?: { scanBytes?: number } }[];
  };
}

/**
 * What a query cost, from the endpoint where the client asks for its status.
 * The client drops these figures, and QUERY_HISTORY would wake the warehouse.
 */
export async function readCost(
  connection: Connection,
  url: string,
  queryId: string,
): Promise<QueryCost> {
  const { services } = JSON.parse(
    connection.serialize(),
  ) as SerializedConnection;
  const response = await fetch(`${url}/monitoring/queries/${queryId}`, {
    headers: {
      accept: 'application/json',
      authorization: `Snowflake Token="${services.sf.tokenInfo.sessionToken}"`,
    },
  });
  const { data } = (await response.json()) as QueryStatus;
  const [query] = data?.queries ?? [];
  return {
    bytesScanned: query?.stats?.scanBytes,
    computeMs: query?.totalDuration,
  };
}
