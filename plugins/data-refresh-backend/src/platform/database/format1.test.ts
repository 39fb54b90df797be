import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { mockCredentials } from '@backstage/backend-test-utils';
import { merge } from 'lodash';
import request from 'supertest';
import { runResults } from '../../__testUtils__/dbtArtifacts';
import { sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';
import { AirflowMock, airflowToolType } from '../../__testUtils__/tools';
import { hashOf } from '../hashOf';

// The databases here were stored by commit 6d2ce7a: see __testUtils__/format1/record.ts.

const RECORDINGS = `${__dirname}/../../__testUtils__/format1`;
const MIGRATIONS = `${__dirname}/../../../migrations`;
const FIRST_MIGRATION = '20261230000000_init.js';

const sha256 = data => createHash('sha256').update(data).digest('hex');

/** Leaves out sentences that a later release may reword. A reason that a person gave stays. */
function withoutProse(answer) {
  return JSON.parse(JSON.stringify(answer), function omit(key, value) {
    const isProse =
      ['message', 'findings'].includes(key) || (key === 'reason' && !this.by);
    return isProse ? undefined : value;
  });
}

/** The release called the next expected run of another tool a retry. */
function withoutOutsideRetries(answer) {
  return JSON.parse(JSON.stringify(answer), function correct(key, value) {
    return key === 'nextRunIsRetry' ? value && this.kind === 'queried' : value;
  });
}

/** Makes an empty database into the one that the release left. */
async function restore(db, { tables, sequences }) {
  await db.migrate.up({ directory: MIGRATIONS, name: FIRST_MIGRATION });
  await db.transaction(async tx => {
    for (const [table, rows] of Object.entries(tables)) {
      for (const row of rows) {
        await tx(table).insert(
          table === 'blob_chunks'
            ? { ...row, data: Buffer.from(row.data, 'base64') }
            : row,
        );
      }
    }
    if (db.client.dialect === 'postgresql') {
      for (const { name, seq } of sequences) {
        await tx.raw('select setval(?, ?)', [name, seq]);
      }
    } else {
      await tx('sqlite_sequence').delete();
      await tx('sqlite_sequence').insert(sequences);
    }
  });
}

it('the migration of storage format 1 is as it was released', async () => {
  expect(sha256(await readFile(`${MIGRATIONS}/${FIRST_MIGRATION}`))).toBe(
    '4228c6a658d7f6664442e791304ade86de843d51b65e0d2b07d1dc9389d3dd17',
  );
});

describePortal('a database of storage format 1', createPortal => {
  let airflow;
  afterEach(() => airflow.close());

  /** Starts today's backend at the moment of the recording, with the same catalog and tool. */
  async function upgrade(options?, alter?) {
    const portal = await createPortal({ migrated: false });
    const old = JSON.parse(
      await readFile(`${RECORDINGS}/${portal.db.client.dialect}.json`, 'utf8'),
    );
    portal.now = old.now;
    old.entities.forEach(each => portal.entities.set(each.metadata.name, each));

    airflow = await new AirflowMock(3).start();
    airflow.now = () => portal.now;
    airflow.addTarget('Orders', old.dag.target);
    airflow.setSchedule(old.dag.target, old.dag.schedule);
    old.dag.runs.forEach(run => airflow.addRun(old.dag.target, run));
    portal.toolTypes.push(airflowToolType);

    alter?.(old.tables);
    await restore(portal.db, old);
    const replica = await portal.start(
      merge({ sources: { airflow: airflow.settings } }, old.config),
      options,
    );
    const api = replica.api.as('platform');
    const describeMessage = ({ type, recipient, link }) =>
      [
        type,
        new URL(link).searchParams.get('dashboard')?.split('/')[1],
        'to',
        recipient.split('/')[1],
      ].join(' ');
    return {
      ...replica,
      api,
      old,
      portal,
      /** The messages since the last call, such as `alert churn to marketing`. */
      told: () => portal.inbox.splice(0).map(describeMessage).sort(),
      async readAnswers() {
        const answers = {};
        for (const url of Object.keys(old.answers)) {
          answers[url] = await api.ok('get', url);
        }
        return answers;
      },
    };
  }

  it('gives the answers that it gave, and a catalog sync changes none', async () => {
    const { old, portal, readAnswers, syncCatalog } = await upgrade({
      sync: false,
    });
    const answers = await readAnswers();
    for (const [url, answer] of Object.entries(old.answers)) {
      expect({ [url]: answers[url] }).toMatchObject({
        [url]: withoutOutsideRetries(withoutProse(answer)),
      });
    }

    await syncCatalog();
    expect(await readAnswers()).toEqual(answers);
    expect(portal.audits).toEqual([]);
  });

  it('serves every snapshot byte for byte, also after a clean-up', async () => {
    const { collect, old, server } = await upgrade();
    await collect();
    const hashes = {};
    for (const url of Object.keys(old.snapshots)) {
      const { body } = await request(server)
        .get(`/api/data-refresh${url}`)
        .set(
          'Authorization',
          mockCredentials.user.header('user:default/platform'),
        )
        .responseType('blob');
      hashes[url] = sha256(body);
    }
    expect(hashes).toEqual(old.snapshots);
  });

  it('takes its keys, and joins reports to the runs that they are about', async () => {
    const { api, old, server } = await upgrade();
    const withKey = purpose => api.with(`Bearer ${old.keys[purpose]}`);
    expect(
      (await withKey('data').ok('get', '/keyed/data/regions')).rows,
    ).toEqual([{ city: 'Zürich', since: '2027-01-01' }]);
    const badge = await api.with('').ok('get', `/badge/${old.keys.badge}.svg`);
    expect(String(badge)).toContain('up to date');

    await request(server)
      .post(`/api/data-refresh/ping/${old.keys.ping}?rid=${old.openPing}`)
      .expect(200);
    const { id, startedAt } = old.answers[pathOf('backup')].activeRun;
    expect(await api.dashboard('backup')).toMatchObject({
      activeRun: null,
      lastRun: { id, startedAt, status: 'succeeded' },
    });

    await withKey('report').ok('post', '/keyed/reports', {
      id: 'nightly',
      status: 'running',
    });
    expect(await api.ok('get', `${pathOf('shop')}/runs`)).toMatchObject(
      withoutProse(old.answers[`${pathOf('shop')}/runs`]),
    );
  });

  it('lets a failed model and a failed test stand, until they build or are gone', async () => {
    const { api, portal } = await upgrade();
    const dbt = async (command, nodes) => {
      portal.pass('1m');
      await api.ok(
        'post',
        `${pathOf('shop')}/reports/dbt`,
        runResults(portal.now, command, nodes),
      );
      return (await api.dashboard('shop')).reason;
    };
    expect(await dbt('run --select orders', { orders: 'success' })).toContain(
      '"customers" failed',
    );
    expect(
      await dbt('run --select customers', { customers: 'success' }),
    ).toContain('not_null_orders_total');
    await dbt('build', { orders: 'success', customers: 'success' });
    expect(await api.dashboard('shop')).toMatchObject({
      failure: null,
      checks: { total: 0 },
    });
  });

  it('lets a failed model stand when the target.models that it stored is removed', async () => {
    const { api } = await upgrade(undefined, ({ dashboards, versions }) => {
      const shop = dashboards.find(each => each.entity_ref.endsWith('/shop'));
      const target = { models: ['orders', 'customers'] };
      Object.assign(shop, { target: JSON.stringify(target), hash: 'edited' });
      const version = versions.find(each => each.dashboard_id === shop.id);
      version.hash = hashOf([
        'push',
        JSON.parse(version.datasets),
        target,
        shop.location,
      ]);
    });
    expect(await api.dashboard('shop')).toMatchObject({
      verdict: 'failing',
      reason: expect.stringContaining('"customers" failed'),
    });
  });

  it('fails a run that was stored as good despite a failed stream', async () => {
    const { api } = await upgrade({ sync: false }, ({ runs }) => {
      runs.find(run => run.outside_id === '1').streams =
        '[{"name":"a","state":"failed","rows":null,"startedAt":null,"finishedAt":null}]';
    });
    expect(await api.dashboard('collections')).toMatchObject({
      verdict: 'failing',
      lastRun: { status: 'failed' },
    });
  });

  it('sends what was pending, repeats nothing, and ends a mute and a quiet period on time', async () => {
    const { live, portal, settle, told } = await upgrade();
    await settle();
    await live('2h30m', '30m');
    expect(told()).toEqual(['alert billing to support']);

    portal.setTime('01-04 14:00');
    await settle();
    expect(told()).toEqual(['alert churn to marketing']);

    portal.setTime('01-05 11:00');
    await settle();
    expect(told()).not.toContain('alert draft to finance');
    await live('2m');
    expect(told()).toContain('alert draft to finance');
  });

  it('tells nobody anything new when an edit has each dashboard reviewed', async () => {
    const { portal, settle, syncCatalog, told } = await upgrade();
    // Dependants go first, since reviewing an upstream would mend what it lost.
    const dependants = ['collections', 'invoices', 'prices'];
    for (const names of [dependants, [...portal.entities.keys()]]) {
      for (const name of names) {
        portal.entities.get(name).spec.refresh.window = 'last week';
      }
      await syncCatalog();
      await settle();
    }
    portal.pass('15m');
    await settle();
    expect(told()).toEqual(['alert billing to support']);
  });

  it('closes an incident after a repair, with one recovery on its thread', async () => {
    const { api, live, old, portal, syncCatalog, told } = await upgrade();
    await live('15m', '15m');
    told();
    Object.assign(
      portal.entities.get('billing').spec.refresh,
      sql('select 2 as n'),
    );
    await api.report('collections', { id: 2, status: 'succeeded' });
    await syncCatalog();
    await live('3m');

    const { key } = old.told.find(
      each => each.recipient === 'group:default/billing',
    );
    expect(portal.inbox).toContainEqual(
      expect.objectContaining({ recipient: 'group:default/billing', key }),
    );
    expect(told()).toEqual([
      'recovery billing to billing',
      'recovery billing to support',
    ]);
    const [{ id }] = old.answers[`${pathOf('billing')}/incidents`].items;
    expect(await api.incidents('billing')).toMatchObject([
      { id, closedAt: expect.any(String) },
    ]);
    // It read from billing during the failure, so it is owed a run.
    expect(await api.dashboard('invoices')).toMatchObject({
      verdict: 'up_to_date',
    });
  });

  it('executes the queued run, and carries on with schedules, totals and plans', async () => {
    const { api, old, portal, settle } = await upgrade();
    const runsBefore = name => old.answers[`${pathOf(name)}/runs`].items;
    await settle();
    expect(await api.runs('queued')).toMatchObject([
      { id: runsBefore('queued')[0].id, status: 'succeeded' },
    ]);
    expect((await api.data('queued')).rows).toEqual([{ n: 42 }]);

    portal.setTime('01-04 12:00');
    await settle();
    await settle();
    const added = { arr: 1, 'board-pack': 1, pipeline: 1, rates: 0, orders: 0 };
    for (const [name, count] of Object.entries(added)) {
      expect([name, (await api.runs(name)).length]).toEqual([
        name,
        runsBefore(name).length + count,
      ]);
    }
    const { lastRun, totals } = old.answers[pathOf('arr')];
    expect(await api.dashboard('arr')).toMatchObject({
      lastRun: { number: lastRun.number + 1, version: 2, noChange: true },
      totals: {
        rows: totals.rows + lastRun.rows,
        bytes: totals.bytes + lastRun.bytes,
      },
    });
    expect((await api.ok('get', '/plans')).items).toMatchObject([
      { name: 'team', runTime: { used: 85_000 } },
      { name: 'trial', lapse: { cause: 'suspended' } },
    ]);
  });

  it('reverts an override to what the catalog says', async () => {
    const { api, old } = await upgrade();
    const { schedule, alertsTo } = old.answers[pathOf('pipeline')].settings;
    expect(
      await api.ok('delete', `${pathOf('pipeline')}/settings`),
    ).toMatchObject({
      overridden: false,
      settings: {
        schedule: { value: schedule.catalog },
        alertsTo: { value: alertsTo.catalog },
      },
    });
  });

  it('keeps the version and the runs of a pushed dashboard through an edit and a move', async () => {
    const { api, old, portal, syncCatalog } = await upgrade();
    portal.entities.get('shop').metadata.annotations[
      'backstage.io/managed-by-location'
    ] = 'file:/moved.yaml';
    await syncCatalog();
    const { verdict, version, lastSuccessAt } = old.answers[pathOf('shop')];
    expect(await api.dashboard('shop')).toMatchObject({
      verdict,
      version,
      lastSuccessAt,
    });
  });

  it('gives a removed dashboard its history back when it returns', async () => {
    const { api, old, portal, syncCatalog } = await upgrade();
    expect(await api.names()).not.toContain('retired');
    portal.entities.set('retired', old.retired);
    await syncCatalog();
    expect(await api.runs('retired')).toMatchObject([{ status: 'succeeded' }]);
    expect((await api.data('retired')).rows).toEqual([{ n: 1 }]);
  });
});
