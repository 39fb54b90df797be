import {
  MockServer,
  type MockReply,
  type MockRequest,
} from 'backstage-plugin-data-refresh-node/testUtils';

export function success(data = {}, code: string | null = null): MockReply {
  return { json: { success: true, code, data } };
}

export function failure(code: string, message = 'It failed'): MockReply {
  const data = { queryId: 'q1', sqlState: '42000' };
  return { json: { success: false, code, message, data } };
}

export function result(rowtype, rowset, rest = {}): MockReply {
  return success({
    queryId: 'q1',
    version: 1,
    rowtype,
    rowset,
    total: rowset.length,
    returned: rowset.length,
    finalDatabaseName: 'SHOP',
    finalWarehouseName: 'BI',
    ...rest,
  });
}

const USUAL: Record<string, MockReply> = {
  '/oauth': { json: { access_token: 'issued', token_type: 'Bearer' } },
  '/session/v1/login-request': success({
    token: 'session',
    masterToken: 'master',
    validityInSeconds: 3600,
    masterValidityInSeconds: 14400,
    parameters: [],
  }),
  alter: result([{ name: 'status', type: 'text' }], [['Done']]),
  select: result([{ name: 'N', type: 'text' }], [['1']]),
  '/monitoring/queries/q1': success({
    queries: [{ totalDuration: 420, stats: { scanBytes: 4096 } }],
  }),
  '/queries/q1/abort-request': success(),
  '/session': success(),
};

/** The protocol that Snowflake's drivers speak, with an OAuth provider and a store of chunks beside it. */
export class SnowflakeMock extends MockServer {
  /** The next replies at each path, or to statements that begin with some word. */
  next: Record<string, MockReply[]> = {};

  bodiesAt(path: string) {
    return this.requests
      .filter(request => request.path === path)
      .map(({ body }) => JSON.parse(body));
  }

  /** What was sent after the session had been set up. */
  get statements(): string[] {
    return this.bodiesAt('/queries/v1/query-request')
      .map(({ sqlText }) => sqlText)
      .filter(sql => !sql.startsWith('alter session'));
  }

  protected answer({ path, body }: MockRequest): MockReply {
    const isStatement = path === '/queries/v1/query-request';
    const key = isStatement ? JSON.parse(body).sqlText.split(' ')[0] : path;
    return this.next[key]?.shift() ?? USUAL[key] ?? { status: 404 };
  }
}
