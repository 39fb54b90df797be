// eslint-disable-next-line @backstage/no-mixed-plugin-imports -- only tests use the plugin
import { createSourceRunner } from 'backstage-plugin-data-refresh-backend/testUtils';
import { describeSourceContract } from 'backstage-plugin-data-refresh-node/testUtils';
import { GoogleMock } from './__testUtils__/GoogleMock';
import { bigquerySourceType } from './bigquerySourceType';

const url = process.env.BIGQUERY_URL;
// The emulator takes any token, and issues none.
const issuer = new GoogleMock();
const refuser = new GoogleMock();
refuser.outage = { status: 400, json: { error: 'invalid_grant' } };

const settings = (rest = {}) => ({
  project: 'acme-data',
  credentials: issuer.key,
  url,
  ...rest,
});

async function call(path: string, body?: object) {
  const response = await fetch(`${url}/bigquery/v2/projects/acme-data${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  expect(response.status).toBe(200);
  return response.json();
}

beforeAll(async () => {
  await Promise.all([issuer.start(), refuser.start()]);
  await call('/datasets', { datasetReference: { datasetId: 'mart' } });
  await call('/datasets/mart/tables', {
    tableReference: { tableId: 'orders' },
    schema: { fields: [{ name: 'id', type: 'INTEGER' }] },
  });
  // The emulator's `numRows` leaves out the rows of an INSERT.
  await call('/datasets/mart/tables/orders/insertAll', {
    rows: [1, 2, 3].map(id => ({ json: { id } })),
  });
}, 60_000);
afterAll(() => Promise.all([issuer.close(), refuser.close()]));

describeSourceContract({
  type: bigquerySourceType,
  createRunner: createSourceRunner,
  settings,
  wrongCredentials: () => settings({ credentials: refuser.key }),
  settingsAt: port => settings({ url: `http://127.0.0.1:${port}` }),
  table: 'mart.orders',
  values: [
    ['9223372036854775807', 'bigint', '9223372036854775807'],
    [
      "numeric '12345678901234567890123456789.123456789'",
      'decimal',
      '12345678901234567890123456789.123456789',
    ],
    ['cast(0.1 as float64)', 'double', 0.1],
    ['true', 'boolean', true],
    ["'é'", 'text', 'é'],
    ["date '1969-07-20'", 'date', '1969-07-20'],
    ["time '10:00:00.000001'", 'time', '10:00:00.000001'],
    [
      "datetime '2027-03-04 10:00:00.000001'",
      'timestamp',
      '2027-03-04T10:00:00.000001',
    ],
    [
      "timestamp '2027-03-04 10:00:00.000001+02'",
      'timestamptz',
      '2027-03-04T08:00:00.000001Z',
    ],
    ['[9007199254740993]', 'bigint[]', ['9007199254740993']],
  ],
  manyRows: ['select n from unnest(generate_array(1, 100001)) as n', 100_001],
  failsMidResult: "select if(id < 3, id, error('Stop')) as n from mart.orders",
  endless: '',
  countEndless: async () => 0,
  reportsCost: true,
  async recentTags() {
    const { jobs } = await call('/jobs?projection=full');
    return jobs.map(job => JSON.stringify(job.configuration?.labels));
  },
  skip: {
    stopping: 'The emulator finishes a job before it answers',
  },
});
