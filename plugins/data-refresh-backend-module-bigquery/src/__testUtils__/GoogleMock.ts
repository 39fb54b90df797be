import { generateKeyPairSync } from 'node:crypto';
import {
  MockServer,
  type MockReply,
  type MockRequest,
} from 'backstage-plugin-data-refresh-node/testUtils';

const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
const PROJECT = '/bigquery/v2/projects/acme-data';

export function failure(status, reason, message = 'It failed'): MockReply {
  const errors = [{ reason, message, domain: 'global' }];
  return { status, json: { error: { code: status, message, errors } } };
}

export function page(fields, rows, rest = {}): MockReply {
  return {
    json: {
      jobComplete: true,
      schema: { fields },
      totalRows: String(rows.length),
      ...(rows.length && {
        rows: rows.map(row => ({ f: row.map(v => ({ v })) })),
      }),
      ...rest,
    },
  };
}

const headers = { 'metadata-flavor': 'Google' };
const planned = {
  json: {
    jobReference: { projectId: 'acme-data', location: 'europe-west2' },
    status: { state: 'DONE' },
    statistics: { query: { statementType: 'SELECT' } },
  },
};

const USUAL: Record<string, MockReply> = {
  token: { json: { access_token: 'of-the-key', expires_in: 3600 } },
  ambientToken: {
    headers,
    json: { access_token: 'of-the-machine', expires_in: 3600 },
  },
  metadata: { headers, json: {} },
  signIn: planned,
  dryRun: planned,
  insert: { json: { status: { state: 'RUNNING' } } },
  results: page([{ name: 'n', type: 'INTEGER' }], [['1']]),
  get: {
    json: {
      status: { state: 'DONE' },
      statistics: {
        query: {
          totalBytesProcessed: '4096',
          totalBytesBilled: '10485760',
          totalSlotMs: '37',
        },
      },
    },
  },
  cancel: { json: { job: { status: { state: 'RUNNING' } } } },
};

/** BigQuery's v2 API, with a token endpoint and a metadata service beside it. */
export class GoogleMock extends MockServer {
  /** The next replies of each method, which come before its usual one. */
  next: Record<string, MockReply[]> = {};

  get key() {
    return {
      type: 'service_account',
      client_email: 'reader@acme-data.iam.gserviceaccount.com',
      private_key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
      token_uri: `${this.url}/token`,
    };
  }

  callsOf(method: string): MockRequest[] {
    return this.requests.filter(request => methodOf(request) === method);
  }

  protected answer(request: MockRequest): MockReply {
    const method = methodOf(request);
    return this.next[method]?.shift() ?? USUAL[method] ?? { status: 404 };
  }
}

function methodOf({ path, body }: MockRequest): string {
  if (path === `${PROJECT}/jobs`) {
    const { dryRun, query } = JSON.parse(body).configuration;
    const kind = query.query === 'select 1' ? 'signIn' : 'dryRun';
    return dryRun ? kind : 'insert';
  }
  const methods = {
    token: /^\/token$/,
    ambientToken: /^\/computeMetadata\/v1\/.*\/token$/,
    metadata: /^\/computeMetadata\/v1\//,
    cancel: /\/jobs\/[\w-]+\/cancel$/,
    get: /\/jobs\/[\w-]+$/,
    results: /\/queries\/[\w-]+$/,
    table: /\/datasets\/\w+\/tables\/[^/]+$/,
  };
  return Object.keys(methods).find(name => methods[name].test(path)) ?? '';
}
