import { BigQuery } from '@google-cloud/bigquery';
import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import type { BigQuerySettings } from '../settings';
import { explainError } from './explainError';

type Request = Parameters<BigQuery['request']>[0];

/** Calls BigQuery's REST API. A path is below the project that the request names, or the source's. */
export type Api = <TReply>(request: Request) => Promise<TReply>;

/**
 * Google's client signs and retries each request. Its methods for jobs and rows
 * are not used, since they round numbers, and hide a job's id until it exists.
 */
export async function createApi({
  project,
  credentials,
  url,
}: BigQuerySettings): Promise<Api> {
  const key = credentials === 'ambient' ? undefined : credentials;
  // Given a key and a project, the client never looks for a metadata service.
  const client = new BigQuery({
    projectId: project,
    credentials: key,
    apiEndpoint: url,
    // By itself the client overlooks BigQuery's throttling, which is a 403.
    retryOptions: {
      retryableErrorFn: error =>
        explainError(error).failureClass === 'connection_unreachable',
    },
  });
  const { transporter } = await client.authClient.getClient().catch(error => {
    throw explainError(error);
  });
  const tokenUri = key?.token_uri;
  if (tokenUri) {
    // Unlike Google's clients for other languages, this one ignores it.
    transporter.interceptors.request.add({
      resolved: async request => ({ ...request, url: new URL(tokenUri) }),
    });
  }
  return request =>
    new Promise((resolve, reject) =>
      client.request(request, (error, body) => {
        if (
          error?.name === 'SyntaxError' ||
          (!error && typeof body !== 'object')
        ) {
          // The parser's own message would quote the rows.
          reject(
            new SourceError('connection_unreachable', 'A reply is not JSON', {
              code: 'BAD_REPLY',
            }),
          );
        } else if (error) {
          reject(explainError(error));
        } else {
          resolve(body);
        }
      }),
    );
}
