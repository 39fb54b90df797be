import type { JobMetadata } from '@google-cloud/bigquery';
import {
  limitTo,
  metadataResult,
  oneStatement,
  readMetadataRequest,
  SourceError,
  type RemoteDriver,
  type RemoteDriverContext,
  type Syntax,
} from 'backstage-plugin-data-refresh-node/driver';
import type { BigQuerySettings } from './settings';
import { createApi, type Api } from './child/Api';
import { Job } from './child/Job';
import { readMetadata } from './child/readMetadata';

const CONNECT_MS = 30_000;
const CLOSE_MS = 5000;
const MAX_LABEL_LENGTH = 63;

const SYNTAX: Syntax = {
  comment: /(?:--|#)[^\r\n]*|\/\*[^]*?(?:\*\/|$)/,
  quoted: /(?<mark>'{3}|"{3}|['"`])(?:\\[^]?|[^\\])*?(?:\k<mark>|$)/,
};

/** A label holds only lower-case letters, digits, `_` and `-`. */
function labelsOf(entityRef: string | undefined): Record<string, string> {
  const [kind, namespace, dashboard] = (entityRef ?? '')
    .toLowerCase()
    .split(/[:/]/)
    .map(part => part.replace(/[^\w-]/g, '_').slice(0, MAX_LABEL_LENGTH));
  return {
    app: 'data-refresh',
    ...(entityRef && { kind, namespace, dashboard }),
  };
}

function configurationOf(
  sql: string,
  { project, dataset, maximumBytesBilled }: BigQuerySettings,
  { entityRef, timezone, timeoutMs }: RemoteDriverContext,
): JobMetadata['configuration'] {
  return {
    labels: labelsOf(entityRef),
    jobTimeoutMs: String(Math.ceil(timeoutMs)),
    query: {
      query: sql,
      useLegacySql: false,
      maximumBytesBilled: String(maximumBytesBilled),
      connectionProperties: [{ key: 'time_zone', value: timezone }],
      ...(dataset && {
        defaultDataset: { projectId: project, datasetId: dataset },
      }),
    },
  };
}

/** Whatever BigQuery refuses of `select 1` is a matter of the account or its project. */
function refuseSignIn(error: SourceError): never {
  const { failureClass, message, code } = error;
  throw ['query_error', 'schema_drift'].includes(failureClass)
    ? new SourceError('connection_auth', message, { code })
    : error;
}

/** Runs in the child process, the only place where Google's client is loaded. */
export const driver: RemoteDriver<BigQuerySettings> = {
  remote: true,
  async connect(settings, context) {
    const limit = limitTo(context.timeoutMs, context.signal);
    const { project: projectId, location } = settings;
    const jobs: Job[] = [];

    /** BigQuery parses the statement, and neither runs nor bills it. */
    const dryRun = (api: Api, sql: string): Promise<JobMetadata> =>
      api({
        method: 'POST',
        uri: '/jobs',
        json: {
          jobReference: { projectId, location },
          configuration: {
            ...configurationOf(sql, settings, context),
            dryRun: true,
          },
        },
      });

    async function signIn(): Promise<Api> {
      const api = await createApi(settings);
      await dryRun(api, 'select 1').catch(refuseSignIn);
      return api;
    }
    const api = await limit(limitTo(CONNECT_MS)(signIn()));

    return {
      async query(sql) {
        const table = readMetadataRequest(sql);
        if (table) {
          return metadataResult(
            await limit(readMetadata(api, settings, table)),
          );
        }
        const { text } = oneStatement(sql, SYNTAX);
        const { statistics, jobReference } = await limit(dryRun(api, text));
        const kind = statistics?.query?.statementType;
        if (kind !== 'SELECT') {
          throw new SourceError(
            'query_error',
            `A query must be a SELECT, and BigQuery takes this for ${kind ?? 'something else'}`,
          );
        }
        // The dry run has found where the tables are, and so where the job will be.
        const job = new Job(api, configurationOf(text, settings, context), {
          projectId,
          location: jobReference?.location ?? location,
        });
        jobs.push(job);
        return job.read(limit);
      },
      async close() {
        for (const job of jobs) {
          // A job that cannot be reached ends at its own time-out.
          await limitTo(CLOSE_MS)(job.end()).then(context.reportCost, () => {});
        }
      },
    };
  },
};
