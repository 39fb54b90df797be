/* eslint-disable @backstage/no-relative-monorepo-imports -- the module depends on this package */
import { omit, pick } from 'lodash';
import { GoogleMock } from '../../../../data-refresh-backend-module-bigquery/src/__testUtils__/GoogleMock';
import { ALLOWED, TestPortal } from '../../__testUtils__/TestPortal';
import { bigquerySourceType } from '../../__testUtils__/tools';
import { COLUMNS, useOnlyWarehouse } from '../../__testUtils__/warehouses';

// `npm run test:interop` starts the emulator.
const url = process.env.BIGQUERY_URL;
const dataset = `checks${Date.now()}`;
const issuer = new GoogleMock();
const source = {
  type: 'bigquery',
  project: 'acme-data',
  get credentials() {
    return issuer.key;
  },
  url,
  dataset,
  allowedLocations: ALLOWED,
};
const TYPES = {
  bigint: 'INTEGER',
  date: 'DATE',
  timestamp: 'DATETIME',
  timestamptz: 'TIMESTAMP',
  text: 'STRING',
  decimal: 'NUMERIC',
};

const call = (method, path, body?) =>
  fetch(`${url}/bigquery/v2/projects/acme-data/datasets${path}`, {
    method,
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  }).then(response => response.text());

let loaded = [];

async function load(rows, columns: object = COLUMNS) {
  loaded = rows;
  const fields = Object.entries(columns).map(([name, type]) => ({
    name,
    type: TYPES[type],
  }));
  await call('DELETE', `/${dataset}/tables/order`);
  await call('POST', `/${dataset}/tables`, {
    tableReference: { tableId: 'order' },
    schema: { fields },
  });
  const reply = await call('POST', `/${dataset}/tables/order/insertAll`, {
    rows: rows.map(row => ({ json: pick(row, Object.keys(columns)) })),
  });
  expect(reply).not.toContain('reason');
}

async function dropColumn(name) {
  await load(loaded, omit(COLUMNS, name));
  return () => load(loaded);
}

beforeAll(async () => {
  await issuer.start();
  await call('POST', '', { datasetReference: { datasetId: dataset } });
});
afterAll(() => issuer.close());
TestPortal.moduleTypes.push(bigquerySourceType);
useOnlyWarehouse('BigQuery', {
  source,
  load,
  dropColumn,

  table: '`order`',
});
require('./kinds/kinds.test');
require('./kinds/anomaly.test');
require('../monitors/tables/tables.test');
