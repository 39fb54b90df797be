import { ALLOWED, TestPortal } from '../../__testUtils__/TestPortal';
import { snowflakeSourceType } from '../../__testUtils__/tools';
import { COLUMNS, useOnlyWarehouse } from '../../__testUtils__/warehouses';

// `npm run test:interop` starts the emulator.
const url = process.env.SNOWFLAKE_URL;
const source = {
  type: 'snowflake',
  account: 'acme',
  url,
  username: 'portal',
  token: 'any',
  database: 'shop',
  schema: 'checks',
  allowedLocations: ALLOWED,
};
const TYPES = { timestamptz: 'timestamp_tz', decimal: 'number(20, 2)' };

async function post(path, body, token = '') {
  const response = await fetch(url + path, {
    method: 'POST',
    headers: { authorization: `Snowflake Token="${token}"` },
    body: JSON.stringify(body),
  });
  const { success, message, data } = await response.json();
  if (!success) {
    throw new Error(message);
  }
  return data;
}

async function execute(sqlText) {
  const { token } = await post(
    '/session/v1/login-request?databaseName=shop&schemaName=checks',
    { data: { SESSION_PARAMETERS: {} } },
  );
  await post('/queries/v1/query-request', { sqlText }, token);
}

async function load(rows) {
  const columns = Object.entries(COLUMNS).map(
    ([name, type]) => `"${name}" ${TYPES[type] ?? type}`,
  );
  const { string } = snowflakeSourceType.dialect;
  const values = rows.map(
    row =>
      `(${Object.keys(COLUMNS).map(name => ((row[name] ?? null) === null ? 'null' : string(String(row[name]))))})`,
  );
  await execute(`create or replace table "order" (${columns})`);
  if (rows.length > 0) {
    await execute(`insert into "order" values ${values}`);
  }
}

async function dropColumn(name) {
  await execute(`alter table "order" drop column "${name}"`);
  return () => load([]);
}

TestPortal.moduleTypes.push(snowflakeSourceType);
useOnlyWarehouse('Snowflake', { source, load, dropColumn });
require('./kinds/kinds.test');
require('./kinds/anomaly.test');
require('../monitors/tables/tables.test');
