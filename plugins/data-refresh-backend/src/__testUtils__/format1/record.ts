// Wrote the JSON files beside it, with the code of commit 6d2ce7a. To run it again, copy it to
// this folder of a checkout of that commit as record.test.ts, and run `npm test -- format1`.
import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import os from 'node:os';
import { mockCredentials } from '@backstage/backend-test-utils';
import { isNull, merge, omitBy, pick } from 'lodash';
import request from 'supertest';
import { BROKEN, sql } from '../entities';
import { pathOf } from '../TestClient';
import { ALLOWED, describePortal, eventually, FILES } from '../TestPortal';
import { at, iso } from '../times';
import { AirflowMock, airflowToolType } from '../tools';

const HOURLY = { schedule: { every: '1h' } };
const DAILY = { schedule: { every: '1d' } };
const PUSHED = { source: 'push', datasets: undefined, ...DAILY };
const OPEN_PING = '5f0c2f4e-8d0b-4b8e-9a53-0d2b5a7c9e11';

const config = {
  admins: 'platform',
  sources: {
    files: FILES,
    airflow: { type: 'airflow', allowedLocations: ALLOWED },
  },
  plans: {
    team: { owners: 'finance', limits: { runTimePerMonth: '100s' } },
    trial: { owners: 'research' },
  },
};

const dag = {
  target: { dag: 'load_orders' },
  schedule: '06:00',
  runs: [
    {
      id: 'sunday',
      status: 'failed',
      startedAt: at('01-03 06:00'),
      finishedAt: at('01-03 06:01'),
    },
    {
      id: 'monday',
      startedAt: at('01-04 06:00'),
      finishedAt: at('01-04 06:05'),
    },
  ],
};

const arr = months => ({
  ...HOURLY,
  readers: 'sales',
  window: 'last 3 months',
  provenance: [{ from: '2026-07-01', origin: 'the warehouse' }],
  datasets: [
    {
      name: 'main',
      sql: `select range as month, (range * 10.25)::decimal(9, 2) as arr from range(${months})`,
      keys: ['month'],
    },
    {
      name: 'regions',
      sql: "select 'Zürich' as city, date '2027-01-01' as since",
    },
  ],
  checks: [
    {
      name: 'one-row-a-month',
      dataset: 'main',
      grain: ['month'],
      blocking: true,
    },
    {
      name: 'no-zero',
      dataset: 'main',
      sql: 'from main where arr = 0',
      severity: 'warn',
    },
    {
      name: 'few-months',
      rows: { max: 1 },
      severity: 'warn',
      alerts: { to: 'audit' },
    },
    { name: 'recent', maxAge: '25h' },
    { name: 'source-answers', exists: 'select 1', schedule: { every: '2h' } },
  ],
});

const margin = rows => ({
  ...HOURLY,
  ...sql(`from range(${rows})`),
  checks: { name: 'one-row', rows: { max: 1 }, blocking: true },
});

const billing = {
  ...HOURLY,
  alerts: { to: ['owner', 'support'], remindEvery: '2h' },
};

const dbtRun = {
  metadata: {
    dbt_schema_version: 'https://schemas.getdbt.com/dbt/run-results/v6.json',
    generated_at: iso('01-04 09:00'),
    invocation_id: 'nightly',
  },
  elapsed_time: 30,
  args: { which: 'build' },
  results: [
    [
      'model.shop.orders',
      'success',
      { adapter_response: { rows_affected: 99 } },
    ],
    [
      'model.shop.customers',
      'error',
      { message: 'column "segment" does not exist' },
    ],
    ['test.shop.unique_orders_id.1a', 'pass'],
    ['test.shop.not_null_orders_total.2b', 'fail', { failures: 3 }],
  ].map(([unique_id, status, rest]) => ({
    unique_id,
    status,
    timing: [],
    adapter_response: {},
    ...rest,
  })),
};

const lineageEvent = {
  eventType: 'COMPLETE',
  eventTime: iso('01-04 09:00'),
  run: { runId: '0b7e6c1a-3d52-4f0e-8a41-6c9f2e5d7b33' },
  job: { namespace: 'etl', name: 'load_events' },
  inputs: [
    {
      namespace: 'db',
      name: 'events',
      inputFacets: {
        dataQualityAssertions: {
          assertions: [{ assertion: 'not_null', column: 'id', success: true }],
        },
      },
    },
  ],
};

function declareCompany(portal) {
  const below = (upstream, owner) => ({ dependsOn: [upstream], owner });
  portal.declare('arr', arr(2), {
    metadata: {
      title: 'ARR overview',
      links: [{ url: 'https://bi.example.com/arr' }],
    },
  });
  portal.declare(
    'board-pack',
    { schedule: { after: 'upstream' } },
    below('arr', 'finance'),
  );
  portal.declare('margin', margin(1), { owner: 'sales' });
  portal.declare('billing', billing, { owner: 'billing' });
  portal.declare(
    'invoices',
    { schedule: { times: ['08:30', '10:30'] } },
    below('billing', 'sales'),
  );
  portal.declare(
    'collections',
    { ...PUSHED, ...HOURLY },
    below('billing', 'sales'),
  );
  portal.declare('rates', HOURLY, { owner: 'treasury' });
  portal.declare('prices', DAILY, below('rates', 'treasury'));
  portal.declare(
    'churn',
    { ...DAILY, ...BROKEN, alerts: { after: 1 } },
    { owner: 'marketing' },
  );
  portal.declare('pipeline', HOURLY, { owner: 'sales' });
  portal.declare('backup', { ...PUSHED, timeout: '6h' }, { owner: 'data' });
  portal.declare('shop', PUSHED, { owner: 'data' });
  portal.declare(
    'events',
    { ...PUSHED, target: { namespace: 'etl', job: 'load_events' } },
    { owner: 'data' },
  );
  portal.declare(
    'orders',
    { source: 'airflow', datasets: undefined, target: dag.target },
    { owner: 'data' },
  );
  portal.declare('draft', BROKEN);
  portal.declare('queued', sql('select 42 as n'));
  portal.declare('misspelt', { shedule: 'manual' }, { owner: 'marketing' });
  portal.declare('survey', DAILY, { owner: 'research' });
  portal.declare('retired', DAILY, { owner: 'sales' });
}

/** Three hours of work, from 08:00. Returns the keys that were made. */
async function useCompany(portal, replica) {
  const api = replica.api.as('platform');
  const change = (name, body) =>
    api.ok('patch', `${pathOf(name)}/settings`, body);
  const keyOf = async (name, purpose) => (await api.key(name, purpose)).key;
  const keys = {
    data: await keyOf('arr', 'data'),
    badge: await keyOf('arr', 'badge'),
    ping: await keyOf('backup', 'ping'),
    report: await keyOf('shop', 'report'),
  };
  const ping = (suffix, body?) =>
    request(replica.server)
      .post(`/api/data-refresh/ping/${keys.ping}${suffix}`)
      .type('form')
      .send(body)
      .expect(200);

  await api.ok('put', `${pathOf('churn')}/mute`, {
    until: iso('01-04 14:00'),
    reason: 'Moving to the new CRM',
  });
  await api.report('collections', {
    id: 1,
    status: 'succeeded',
    rowsLanded: 7,
    bytes: 700,
  });
  await ping('/2', 'disk full');
  await replica.settle();
  await change('rates', { state: 'paused' });
  await change('pipeline', {
    schedule: { times: '12:00', timezone: 'Europe/Lisbon' },
    alerts: { to: 'support' },
  });
  await api.ok('put', '/plans/trial/suspension', {
    reason: 'Invoice 17 is unpaid',
  });
  await replica.live('30m', '30m');

  await ping('');
  portal.unreachable.add('group:default/support');
  portal.declare('arr', arr(3), {
    metadata: portal.entities.get('arr').metadata,
  });
  portal.declare('margin', margin(2), { owner: 'sales' });
  portal.declare('billing', { ...billing, ...BROKEN }, { owner: 'billing' });
  portal.entities.delete('retired');
  await replica.syncCatalog();
  await replica.live('30m', '30m');

  await api
    .with(`Bearer ${keys.report}`)
    .ok('post', '/keyed/reports/dbt', dbtRun);
  await api.ok('post', '/api/v1/lineage', lineageEvent);
  await replica.live('1h', '30m');
  await api.ok('post', `${pathOf('billing')}/acknowledge`);
  await replica.live('1h', '30m');
  await replica.settle();

  // This run takes 85% of the plan's run time, which sends a notice.
  replica.gate.hold();
  await replica.api.runNow('draft');
  await eventually(() => replica.gate.held.length);
  portal.pass('85s');
  replica.gate.release();
  await replica.runner.idle();
  await ping(`/start?rid=${OPEN_PING}`);
  await replica.live('2m');

  await replica.runner.stop();
  await replica.api.runNow('queued');
  return keys;
}

async function hashSnapshots(replica) {
  const hashes = {};
  const { items } = await replica.api
    .as('platform')
    .ok('get', '/runs?limit=500');
  for (const run of items.filter(each => each.hasSnapshot)) {
    for (const { name } of run.streams) {
      const url = `${pathOf(run.entityRef.split('/')[1])}/data/${name}?format=parquet&run=${run.id}`;
      const { body } = await request(replica.server)
        .get(`/api/data-refresh${url}`)
        .set(
          'Authorization',
          mockCredentials.user.header('user:default/platform'),
        )
        .responseType('blob')
        .expect(200);
      hashes[url] = createHash('sha256').update(body).digest('hex');
    }
  }
  return hashes;
}

async function readAnswers(api, names) {
  const answers = {};
  for (const url of [
    ...names.flatMap(name =>
      ['', '/runs', '/checks', '/incidents', '/keys'].map(
        part => pathOf(name) + part,
      ),
    ),
    `${pathOf('arr')}/diagnosis`,
    '/summary',
    '/sources',
    '/plans',
    '/activity?limit=500',
  ]) {
    answers[url] = await api.ok('get', url);
  }
  return answers;
}

/** Tables come in the order of their creation, so that a row follows those it refers to. */
async function dump(db, isPostgres) {
  const names = await (isPostgres
    ? db('pg_stat_user_tables').orderBy('relid').pluck('relname')
    : db('sqlite_master')
        .where({ type: 'table' })
        .orderBy('rowid')
        .pluck('name'));
  const tables = {};
  for (const name of names.filter(each => !/^(knex|sqlite)_/.test(each))) {
    tables[name] = (await db(name)).map(row =>
      omitBy({ ...row, data: row.data?.toString('base64') }, isNull),
    );
  }
  const sequences = await (isPostgres
    ? db('pg_sequences').select({ name: 'sequencename', seq: 'last_value' })
    : db('sqlite_sequence'));
  return {
    tables,
    sequences: sequences.filter(
      ({ name, seq }) => seq && !name.startsWith('knex_'),
    ),
  };
}

/** JSON with a line for each row, entity and answer. */
function format(value, depth) {
  if (depth === 0 || typeof value !== 'object') {
    return JSON.stringify(value);
  }
  return Array.isArray(value)
    ? `[\n${value.map(each => JSON.stringify(each)).join(',\n')}\n]`
    : `{\n${Object.entries(value)
        .map(
          ([key, each]) =>
            `${JSON.stringify(key)}: ${format(each, key === 'tables' ? 2 : depth - 1)}`,
        )
        .join(',\n')}\n}`;
}

describePortal('storage format 1', createPortal => {
  it('is recorded', async () => {
    jest.spyOn(os, 'hostname').mockReturnValue('portal-1');
    const portal = await createPortal();
    const tool = await new AirflowMock(3).start();
    tool.now = () => portal.now;
    tool.addTarget('Orders', dag.target);
    tool.setSchedule(dag.target, dag.schedule);
    dag.runs.forEach(run => tool.addRun(dag.target, run));
    portal.toolTypes.push(airflowToolType);
    declareCompany(portal);
    const retired = portal.entities.get('retired');
    const replica = await portal.start(
      merge({ sources: { airflow: tool.settings } }, config),
    );

    const keys = await useCompany(portal, replica);
    const snapshots = await hashSnapshots(replica);
    const answers = await readAnswers(replica.api.as('platform'), [
      ...portal.entities.keys(),
    ]);
    await replica.stop();
    await tool.close();
    expect(answers[pathOf('queued')].activeRun.status).toBe('queued');

    const { dialect } = portal.db.client;
    const recording = {
      now: portal.now,
      config,
      dag,
      entities: [...portal.entities.values()],
      retired,
      keys,
      openPing: OPEN_PING,
      told: portal.inbox.map(each =>
        pick(each, 'type', 'recipient', 'key', 'title'),
      ),
      snapshots,
      answers,
      ...(await dump(portal.db, dialect === 'postgresql')),
    };
    await writeFile(
      `${__dirname}/${dialect}.json`,
      `${format(recording, 2)}\n`,
    );
  });
});
