import { randomUUID } from 'node:crypto';
import type { PowerBiSettings, PowerBiTarget } from '../schemas';
import {
  isOpen,
  iso,
  ToolMock,
  type MockReply,
  type MockRequest,
  type MockRun,
  type MockTarget,
} from 'backstage-plugin-data-refresh-node/testUtils';

const STATUSES = {
  queued: 'Unknown',
  running: 'Unknown',
  succeeded: 'Completed',
  failed: 'Failed',
  cancelled: 'Cancelled',
};
const EXTENDED = { ...STATUSES, queued: 'NotStarted', running: 'InProgress' };
const DAYS = [
  'Sunday',
  'Monday',
  'Tuesday',
  'Wednesday',
  'Thursday',
  'Friday',
  'Saturday',
];

const error = (status: number, code: string): MockReply => ({
  status,
  json: { error: { code } },
});
const kindOf = (run: MockRun): string =>
  run.kind ?? (run.streams ? 'ViaEnhancedApi' : 'Scheduled');

function toRefresh(run: MockRun): object {
  return {
    requestId: run.id,
    refreshType: kindOf(run),
    status: run.toolStatus ?? STATUSES[run.status],
    startTime: iso(run.startedAt ?? run.createdAt),
    endTime: iso(run.finishedAt),
    serviceExceptionJson:
      run.message && JSON.stringify({ errorCode: run.message }),
    refreshAttempts: isOpen(run)
      ? undefined
      : ['Data', 'Query'].map(type => ({ attemptId: 1, type })),
    ...run.fields,
  };
}

function toDetail(run: MockRun): object {
  return {
    startTime: iso(run.createdAt)?.replace('Z', ''),
    endTime: iso(run.finishedAt)?.replace('Z', ''),
    type: 'Full',
    status: STATUSES[run.status],
    extendedStatus: EXTENDED[run.status],
    objects: run.streams?.map(({ name, toolStatus }) => ({
      table: name.split('/')[0],
      partition: name,
      status: toolStatus ?? EXTENDED[run.status],
    })),
    ...run.fields,
  };
}

/** Power BI and its Entra ID sign-in. A run with `streams`, named `table` or `table/partition`, is an enhanced refresh. */
export class PowerBiMock extends ToolMock<PowerBiSettings, PowerBiTarget> {
  /** In Power BI's own form. */
  readonly reports: object[] = [];
  private readonly workspace = randomUUID();

  get settings(): PowerBiSettings {
    return {
      tenantId: 'mock-tenant',
      clientId: 'mock-client',
      clientSecret: 'mock-secret',
      apiUrl: this.url,
      loginUrl: `${this.url}/login`,
    };
  }

  protected newTarget(): PowerBiTarget {
    return { workspace: this.workspace, dataset: randomUUID() };
  }

  protected dailySchedule(time: string): object {
    return { days: DAYS, times: [time], localTimeZoneId: 'UTC' };
  }

  protected answer(request: MockRequest): MockReply {
    if (request.path === '/login/mock-tenant/oauth2/v2.0/token') {
      return this.signIn(new URLSearchParams(request.body));
    }
    if (
      !this.tokens.has(
        request.headers.authorization?.replace('Bearer ', '') ?? '',
      )
    ) {
      return { status: 401 };
    }
    if (request.path === '/v1.0/myorg/groups') {
      return { json: { value: [{ id: this.workspace, name: 'Finance' }] } };
    }
    if (request.path === `/v1.0/myorg/groups/${this.workspace}/datasets`) {
      const value = this.targets.map(({ target, title, fields }) => ({
        id: target.dataset,
        name: title,
        isRefreshable: true,
        ...fields,
      }));
      return { json: { value } };
    }
    if (request.path === `/v1.0/myorg/groups/${this.workspace}/reports`) {
      return { json: { value: this.reports } };
    }
    const [, workspace, dataset, resource, id] =
      /^\/v1\.0\/myorg\/groups\/([^/]+)\/datasets\/([^/]+)\/(\w+)(?:\/([^/]+))?$/.exec(
        request.path,
      ) ?? [];
    const state = this.find({ workspace, dataset });
    if (!state) {
      return error(404, 'PowerBIEntityNotFound');
    }
    if (resource === 'refreshes') {
      return id
        ? this.refresh(request, state, id)
        : this.refreshes(request, state);
    }
    const { schedule = { days: [], times: [], localTimeZoneId: 'UTC' } } =
      state;
    if ('frequency' in schedule) {
      return resource === 'directQueryRefreshSchedule'
        ? { json: schedule }
        : error(400, 'InvalidRequest');
    }
    return resource === 'refreshSchedule'
      ? {
          json: {
            ...schedule,
            enabled: Boolean(state.schedule) && !state.switchedOff,
          },
        }
      : error(400, 'InvalidRequest');
  }

  private signIn(form: URLSearchParams): MockReply {
    if (
      form.get('grant_type') !== 'client_credentials' ||
      form.get('scope') !== 'https://analysis.windows.net/powerbi/api/.default'
    ) {
      return { status: 400, json: { error: 'invalid_request' } };
    }
    if (
      form.get('client_id') !== this.settings.clientId ||
      form.get('client_secret') !== this.settings.clientSecret
    ) {
      return {
        status: 401,
        json: { error: 'invalid_client', error_codes: [7000215] },
      };
    }
    return {
      json: {
        token_type: 'Bearer',
        expires_in: 3599,
        access_token: this.issueToken(),
      },
    };
  }

  private refreshes(
    { method, query, body }: MockRequest,
    state: MockTarget<PowerBiTarget>,
  ): MockReply {
    if (method === 'GET') {
      const top = Math.min(60, Number(query.get('$top') ?? 60));
      return {
        json: {
          value: this.shown(state).reverse().slice(0, top).map(toRefresh),
        },
      };
    }
    if (Object.keys(JSON.parse(body)).join() !== 'notifyOption') {
      return error(400, 'InvalidRequest');
    }
    if (state.runs.some(isOpen)) {
      return error(400, 'RefreshInProgressException');
    }
    return {
      status: 202,
      headers: {
        RequestId: this.startRun(state.target, { kind: 'ViaApi' }).id,
      },
    };
  }

  private refresh(
    { method }: MockRequest,
    state: MockTarget<PowerBiTarget>,
    id: string,
  ): MockReply {
    const run = this.shown(state).find(candidate => candidate.id === id);
    if (!run) {
      return error(404, 'PowerBIEntityNotFound');
    }
    if (
      ['Scheduled', 'OnDemand'].includes(kindOf(run)) ||
      (method === 'DELETE' && !isOpen(run))
    ) {
      return error(400, 'InvalidRequest');
    }
    if (method === 'DELETE') {
      this.advance(run, 'cancelled');
      return {};
    }
    return { status: isOpen(run) ? 202 : 200, json: toDetail(run) };
  }
}
