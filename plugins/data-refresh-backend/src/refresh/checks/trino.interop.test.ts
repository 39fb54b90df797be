/* eslint-disable @backstage/no-relative-monorepo-imports -- the module depends on this package */
import { execute } from '../../../../data-refresh-backend-module-trino/src/__testUtils__/realTrino';
import { trinoSourceType } from '../../../../data-refresh-backend-module-trino/src/trinoSourceType';
import { sql } from '../../__testUtils__/entities';
import {
  ALLOWED,
  describePortal,
  TestPortal,
} from '../../__testUtils__/TestPortal';
import { COLUMNS, useOnlyWarehouse } from '../../__testUtils__/warehouses';

// `npm run test:interop` starts Trino.
const schema = `checks${Date.now()}`;
const source = {
  type: 'trino',
  url: process.env.TRINO_URL,
  username: 'portal',
  catalog: 'memory',
  schema,
  allowedLocations: ALLOWED,
};

const FROM_TEXT = {
  text: cell => cell,
  decimal: cell => `cast(${cell} as decimal(20, 2))`,
  // Each value keeps a zone of its own, which no result may depend on.
  timestamptz: cell =>
    `with_timezone(cast(${cell} as timestamp(6)), 'UTC') at time zone 'Pacific/Honolulu'`,
};

let loaded = [];

async function load(rows, without?) {
  loaded = rows;
  const table = `memory.${schema}."order"`;
  const columns = Object.entries(COLUMNS)
    .filter(([name]) => name !== without)
    .map(([name, type]) => {
      const cell = `element_at(r, '${name}')`;
      return `${FROM_TEXT[type]?.(cell) ?? `cast(${cell} as ${type})`} as "${name}"`;
    });
  const json = JSON.stringify(rows).replaceAll("'", "''");
  await execute(`drop table if exists ${table}`);
  await execute(
    `create table ${table} as select ${columns}
     from unnest(cast(json_parse('${json}') as array(map(varchar, varchar)))) t (r)`,
  );
}

async function dropColumn(name) {
  await load(loaded, name);
  return () => load(loaded);
}

beforeAll(() => execute(`create schema memory.${schema}`));
TestPortal.moduleTypes.push(trinoSourceType);
useOnlyWarehouse('Trino', { source, load, dropColumn });
require('./kinds/anomaly.test');
require('./kinds/kinds.test');
require('../monitors/monitors.test');
require('../monitors/tables/tables.test');

describePortal(
  'a portal on Trino',
  createPortal => {
    it('tests the connection, and shows what a run cost', async () => {
      const portal = await createPortal();
      portal.declare('arr', {
        source: 'lake',
        ...sql('select sum(quantity) as n from tpch.tiny.lineitem'),
      });
      const { api, run } = await portal.start({
        admins: 'platform',
        sources: { lake: source, lost: { ...source, catalog: 'nope' } },
      });

      expect((await run('arr')).cost.computeMs).toBeGreaterThan(0);
      const { findings } = await api.as('platform').ok('get', '/doctor');
      expect(findings.filter(({ area }) => area === 'source')).toMatchObject([
        { subject: 'lake', state: 'ok' },
        { subject: 'lost', state: 'fault' },
      ]);
    });
  },
  'SQLITE_3',
);
