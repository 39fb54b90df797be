import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { TableauSettings, TableauTarget } from '../schemas';
import {
  isOpen,
  iso,
  ToolMock,
  type MockReply,
  type MockRequest,
  type MockRun,
  type MockTarget,
} from 'backstage-plugin-data-refresh-node/testUtils';

type State = MockTarget<TableauTarget>;

const SITE = '/api/3.24/sites/site-luid/';
const STATUSES = {
  queued: 'Pending',
  running: 'InProgress',
  succeeded: 'Success',
  failed: 'Failed',
  cancelled: 'Cancelled',
};
const FINISH_CODES: Record<string, string> = {
  succeeded: '0',
  failed: '1',
  cancelled: '2',
};

const error = (code: number): MockReply => ({
  status: Math.floor(code / 1000),
  json: { error: { code: String(code), summary: 'Fehler' } },
});
const time = (ms?: number): string | undefined => iso(ms)?.replace(/\.\d+/, '');
/** An empty list has no array, and a list of one is bare. */
const xmlList = (name: string, items: object[]): object => ({
  [name]: items.length > 1 ? items : items[0],
});

function subjectOf({ target, title }: State): Record<string, object> {
  const [[kind, id]] = Object.entries(target);
  return { [kind]: { id, name: title, project: { name: 'Finance' } } };
}

/** A data source of the Metadata API: by default, an extract of one table. */
export const dataNode = (fields: object = {}): object => ({
  hasExtracts: true,
  containsUnsupportedCustomSql: false,
  upstreamDatasources: [],
  upstreamTables: [
    {
      name: 'orders',
      schema: 'sales',
      database: {
        name: 'shop',
        connectionType: 'postgres',
        hostName: 'db',
        port: 5432,
      },
    },
  ],
  ...fields,
});

function toNode({ target, title, fields }: State): object {
  return {
    luid: Object.values(target)[0],
    name: title,
    description: '',
    projectName: 'Finance',
    vizportalUrlId: '7',
    owner: { username: 'finance', email: null },
    tags: [],
    ...('workbook' in target
      ? { embeddedDatasources: [dataNode()] }
      : dataNode()),
    ...fields,
  };
}

function schedulesOf({
  schedule = [],
  switchedOff,
}: State): Record<string, unknown>[] {
  return [schedule]
    .flat()
    .map(each =>
      'id' in each
        ? { state: switchedOff ? 'Suspended' : 'Active', ...each }
        : each,
    );
}

function toJob(state: State, run: MockRun): object {
  return {
    id: run.id,
    mode: 'Asynchronous',
    type: 'RefreshExtract',
    progress: isOpen(run) ? '0' : '100',
    createdAt: time(run.createdAt),
    startedAt: time(run.startedAt),
    completedAt: time(run.finishedAt),
    finishCode: isOpen(run)
      ? undefined
      : (run.toolStatus ?? FINISH_CODES[run.status]),
    extractRefreshJob: { ...subjectOf(state), notes: run.message },
    ...run.fields,
  };
}

function toListedJob({ title }: State, run: MockRun): object {
  return {
    id: run.id,
    status: run.toolStatus ?? STATUSES[run.status],
    jobType: run.kind ?? 'refresh_extracts',
    priority: '50',
    title,
    createdAt: time(run.createdAt),
    startedAt: time(run.startedAt),
    endedAt: time(run.finishedAt),
    ...run.fields,
  };
}

function page(
  query: URLSearchParams,
  name: string,
  items: object[],
): MockReply {
  const size = Math.min(1000, Number(query.get('pageSize') ?? 100));
  const number = Number(query.get('pageNumber') ?? 1);
  return {
    json: {
      pagination: {
        pageNumber: `${number}`,
        pageSize: `${size}`,
        totalAvailable: `${items.length}`,
      },
      [`${name}s`]: xmlList(
        name,
        items.slice((number - 1) * size, number * size),
      ),
    },
  };
}

/**
 * A Tableau site. Times are whole seconds, and each sign-in voids the one before.
 * A schedule with an `id` is one of Tableau Server, and any other one of Tableau Cloud.
 */
export class TableauMock extends ToolMock<TableauSettings, TableauTarget> {
  /** While set, the Metadata API sends this warning with its data. */
  metadataWarning?: string;

  get settings(): TableauSettings {
    return {
      url: this.url,
      site: 'finance',
      tokenName: 'mock-token',
      tokenSecret: 'mock-secret',
    };
  }

  protected newTarget(): TableauTarget {
    return { datasource: randomUUID() };
  }

  protected dailySchedule(at: string): object {
    return {
      frequency: 'Daily',
      nextRunAt: `${iso(this.now() + 86_400_000)!.slice(0, 10)}T${at}:00Z`,
    };
  }

  protected answer({
    method,
    path,
    query,
    headers,
    body,
  }: MockRequest): MockReply {
    if (headers.accept !== 'application/json') {
      return { text: '<tsResponse/>' };
    }
    if (path === '/api/2.4/serverInfo') {
      return { json: { serverInfo: { restApiVersion: '3.24' } } };
    }
    if (path === '/api/3.24/auth/signin') {
      return this.signIn(JSON.parse(body).credentials);
    }
    if (!this.tokens.has(String(headers['x-tableau-auth']))) {
      return error(401002);
    }
    if (path === '/api/metadata/graphql') {
      return this.metadata(JSON.parse(body));
    }
    if (path.startsWith('/api/3.24/schedules/')) {
      const schedule = this.targets
        .flatMap(schedulesOf)
        .find(({ id }) => path.endsWith(`/${id}`));
      return schedule ? { json: { schedule } } : error(404011);
    }
    if (!path.startsWith(SITE)) {
      return error(404000);
    }
    const [resource, id, action] = path.slice(SITE.length).split('/');
    if (resource === 'jobs') {
      return id ? this.job(method, id) : this.jobs(query);
    }
    if (resource === 'tasks') {
      return this.tasks();
    }
    const kind = resource.slice(0, -1);
    if (!id) {
      return page(
        query,
        kind,
        this.targets.flatMap(state => subjectOf(state)[kind] ?? []),
      );
    }
    const state = this.find({ [kind]: id } as TableauTarget);
    if (!state) {
      return error(404004);
    }
    if (method !== 'POST' || action !== 'refresh') {
      return { json: subjectOf(state) };
    }
    return state.runs.some(isOpen)
      ? error(409093)
      : {
          status: 202,
          json: { job: toJob(state, this.startRun(state.target)) },
        };
  }

  private signIn(credentials: object): MockReply {
    const { tokenName, tokenSecret, site } = this.settings;
    const expected = {
      personalAccessTokenName: tokenName,
      personalAccessTokenSecret: tokenSecret,
      site: { contentUrl: site },
    };
    if (!isDeepStrictEqual(credentials, expected)) {
      return error(401001);
    }
    this.expireTokens();
    return {
      json: {
        credentials: {
          token: this.issueToken(),
          site: { id: 'site-luid', contentUrl: site },
        },
      },
    };
  }

  private metadata(request: {
    query: string;
    variables: { first: number; after?: string };
  }): MockReply {
    const kind = request.query.includes('workbooksConnection')
      ? 'workbook'
      : 'datasource';
    const all = this.targets.filter(({ target }) => kind in target).map(toNode);
    const start = Number(request.variables.after ?? 0);
    const end = start + request.variables.first;
    const pageInfo = { hasNextPage: end < all.length, endCursor: String(end) };
    const code = this.metadataWarning;
    return {
      json: {
        data: { list: { nodes: all.slice(start, end), pageInfo } },
        errors: code && [{ extensions: { severity: 'WARNING', code } }],
      },
    };
  }

  private jobs(query: URLSearchParams): MockReply {
    let jobs = this.targets.flatMap(state =>
      this.shown(state).map(run => ({ state, run })),
    );
    for (const term of query.get('filter')?.split(',') ?? []) {
      const [, test, value] =
        /^(title:eq|title:has|createdAt:gte):(.*)$/.exec(term) ?? [];
      if (!test || (test === 'createdAt:gte' && !/:\d\dZ$/.test(value))) {
        return error(400065);
      }
      jobs = jobs.filter(
        ({ state, run }) =>
          ({
            'title:eq': state.title === value,
            'title:has': state.title.includes(value),
            'createdAt:gte': run.createdAt >= Date.parse(value),
          })[test],
      );
    }
    return page(
      query,
      'backgroundJob',
      jobs.map(({ state, run }) => toListedJob(state, run)),
    );
  }

  private job(method: string, id: string): MockReply {
    for (const state of this.targets) {
      const run = state.runs.find(
        candidate => candidate.id === id && !candidate.hidden,
      );
      if (run && method === 'GET') {
        return { json: { job: toJob(state, run) } };
      }
      if (run) {
        if (method !== 'PUT' || !isOpen(run)) {
          return error(403091);
        }
        this.advance(run, 'cancelled');
        return {};
      }
    }
    return error(404031);
  }

  private tasks(): MockReply {
    const tasks = this.targets.flatMap(state =>
      schedulesOf(state).map(schedule => ({
        extractRefresh: {
          id: randomUUID(),
          consecutiveFailedCount: state.switchedOff && !schedule.id ? '5' : '0',
          ...subjectOf(state),
          schedule: schedule.id
            ? { ...schedule, frequencyDetails: undefined }
            : schedule,
        },
      })),
    );
    return { json: { tasks: xmlList('task', tasks) } };
  }
}
