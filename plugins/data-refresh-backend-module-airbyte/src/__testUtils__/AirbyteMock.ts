import { randomUUID } from 'node:crypto';
import type { AirbyteSettings, AirbyteTarget } from '../schemas';
import {
  isOpen,
  iso,
  ToolMock,
  type MockReply,
  type MockRequest,
  type MockRun,
  type MockTarget,
} from 'backstage-plugin-data-refresh-node/testUtils';

type State = MockTarget<AirbyteTarget>;

const problem = (status: number, title: string): MockReply => ({
  status,
  json: { status, title },
});
/** Java leaves out seconds that are zero. */
const time = (ms?: number): string | undefined =>
  iso(ms)?.replace(/(:00)?\.000Z/, 'Z');

function toJob({ target }: State, run: MockRun): object {
  return {
    jobId: Number(run.id),
    connectionId: target.connection,
    jobType: run.kind ?? 'sync',
    status:
      run.toolStatus ?? (run.status === 'queued' ? 'pending' : run.status),
    startTime: time(run.createdAt),
    lastUpdatedAt: time(run.finishedAt),
    rowsSynced: run.rows,
    ...run.fields,
  };
}

function toDetail(run: MockRun): object {
  const failureSummary = run.message && {
    failures: [{ externalMessage: run.message, stacktrace: 'at Source.read' }],
  };
  return {
    job: {
      id: Number(run.id),
      streamAggregatedStats: run.streams?.map(({ name, rows }) => ({
        streamName: name,
        recordsEmitted: rows,
        recordsCommitted: rows,
      })),
    },
    attempts:
      run.status === 'queued' ? [] : [{ attempt: { id: 0, failureSummary } }],
  };
}

function toConnection(state: State): object {
  return {
    connectionId: state.target.connection,
    name: state.title,
    workspaceId: 'workspace',
    sourceId: 'source',
    destinationId: 'destination',
    status: state.switchedOff ? 'inactive' : 'active',
    schedule: state.schedule ?? { scheduleType: 'manual' },
    namespaceDefinition: 'destination',
    configurations: {},
    createdAt: 0,
    tags: [],
    ...state.fields,
  };
}

function page(query: URLSearchParams, items: object[]): MockReply {
  const limit = Number(query.get('limit') ?? 20);
  const offset = Number(query.get('offset') ?? 0);
  const data = items.slice(offset, offset + limit);
  return limit > 100
    ? problem(400, 'bad-request')
    : {
        json: {
          data,
          next: data.length ? `?limit=${limit}&offset=${offset + limit}` : '',
        },
      };
}

/** A self-managed Airbyte, whose public API is also served under `/v1` as on Cloud. */
export class AirbyteMock extends ToolMock<AirbyteSettings, AirbyteTarget> {
  /** Where every connection writes. */
  destination = {
    destinationType: 'postgres',
    configuration: {
      host: 'db',
      port: 5432,
      database: 'shop',
      schema: 'raw',
    } as object,
  };
  private lastJobId = 0;

  get settings(): AirbyteSettings {
    return {
      url: this.url,
      clientId: 'mock-client',
      clientSecret: 'mock-secret',
    };
  }

  protected newTarget(): AirbyteTarget {
    return { connection: randomUUID() };
  }

  protected newRunId(): string {
    return String(++this.lastJobId);
  }

  protected dailySchedule(at: string): object {
    const [hour, minute] = at.split(':').map(Number);
    return {
      scheduleType: 'cron',
      cronExpression: `0 ${minute} ${hour} * * ? UTC`,
    };
  }

  protected answer({
    method,
    path,
    query,
    headers,
    body,
  }: MockRequest): MockReply {
    const json = JSON.parse(body || '{}');
    const [, resource, id] =
      /^(?:\/api\/public)?\/v1\/(\w+)(?:\/([^/]+))?$/.exec(path) ?? [];
    if (resource === 'applications') {
      return json.client_id === this.settings.clientId &&
        json.client_secret === this.settings.clientSecret
        ? {
            json: {
              access_token: this.issueToken(),
              token_type: 'Bearer',
              expires_in: 900,
            },
          }
        : problem(401, 'invalid-api-key');
    }
    if (!this.tokens.has(headers.authorization?.replace('Bearer ', '') ?? '')) {
      return problem(401, 'invalid-api-key');
    }
    if (path === '/api/v1/jobs/get_without_logs') {
      return this.job(String(json.id), (_, run) => ({ json: toDetail(run) }));
    }
    if (resource === 'jobs' && id) {
      return this.job(id, (state, run) => {
        if (method === 'DELETE' && !isOpen(run)) {
          return problem(409, 'state-conflict');
        }
        return {
          json: toJob(
            state,
            method === 'DELETE' ? this.advance(run, 'cancelled') : run,
          ),
        };
      });
    }
    if (resource === 'connections' && !id) {
      return page(query, this.targets.map(toConnection));
    }
    if (resource === 'destinations') {
      return page(query, [
        { destinationId: 'destination', ...this.destination },
      ]);
    }
    const state = this.find({
      connection: id ?? json.connectionId ?? query.get('connectionId'),
    });
    if (!state) {
      return problem(404, 'resource-not-found');
    }
    if (resource === 'connections') {
      return { json: toConnection(state) };
    }
    if (method === 'POST') {
      return state.switchedOff || state.runs.some(isOpen)
        ? problem(409, 'try-again-later')
        : {
            json: toJob(
              state,
              this.startRun(state.target, { kind: json.jobType }),
            ),
          };
    }
    const jobs = this.shown(state).map(run => toJob(state, run));
    return page(
      query,
      query.get('orderBy') === 'createdAt|DESC' ? jobs.reverse() : jobs,
    );
  }

  private job(
    id: string,
    reply: (state: State, run: MockRun) => MockReply,
  ): MockReply {
    for (const state of this.targets) {
      const run = state.runs.find(
        candidate => candidate.id === id && !candidate.hidden,
      );
      if (run) {
        return reply(state, run);
      }
    }
    return problem(409, 'state-conflict');
  }
}
