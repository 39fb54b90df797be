import { parse } from 'yaml';
import { sql } from '../../__testUtils__/entities';
import {
  describeWithPostgres,
  postgresUrl,
} from '../../__testUtils__/postgres';
import { pathOf } from '../../__testUtils__/TestClient';
import {
  ALLOWED,
  describePortal,
  eventually,
  FILES,
} from '../../__testUtils__/TestPortal';
import { iso } from '../../__testUtils__/times';
import { filesWarehouse } from '../../__testUtils__/warehouses';

const HOURLY = { schedule: { every: '1h' } };
const GRAIN = { name: 'one-row-a-day', dataset: 'main', grain: 'day' };
const REVENUE = [
  { day: '2027-01-01', amount: '10.00' },
  { day: '2027-01-02', amount: '20.00' },
];
const DOUBLED = [...REVENUE, ...REVENUE];

const warehouse = filesWarehouse();

describePortal('checks', createPortal => {
  async function start(checks, definition = {}, config = {}) {
    await warehouse.load(REVENUE);
    const portal = await createPortal();
    const declare = (declared, keys = {}, options = {}) =>
      portal.declare(
        'arr',
        {
          ...sql('select day, amount from "order"'),
          ...definition,
          checks: declared,
          ...keys,
        },
        options,
      );
    declare(checks);
    const replica = await portal.start({
      sources: { files: warehouse.source },
      ...config,
    });
    return {
      ...replica,
      portal,
      verdict: async () => (await replica.api.dashboard('arr')).verdict,
      states: async () => (await replica.api.checks('arr')).map(c => c.state),
      async edit(...edited) {
        declare(...edited);
        await replica.syncCatalog();
      },
    };
  }

  it('never let doubled revenue reach a reader who polls during the run', async () => {
    const { api, portal, runner, work } = await start(
      { ...GRAIN, blocking: true },
      HOURLY,
    );
    await work();
    await warehouse.load(DOUBLED);
    portal.pass('1h');

    const state = { running: true };
    const run = work().finally(() => (state.running = false));
    const seen = [];
    while (state.running) {
      seen.push((await api.data('arr')).rows);
    }
    await Promise.all([run, runner.idle()]);
    seen.push((await api.data('arr')).rows);
    expect(seen).toEqual(seen.map(() => REVENUE));

    const dashboard = await api.dashboard('arr');
    expect(dashboard).toMatchObject({
      verdict: 'failing',
      reason: expect.stringContaining('check "one-row-a-day"'),
      lastRun: {
        failure: { class: 'check_blocked' },
        stage: 'checking',
        hasSnapshot: false,
      },
    });
    expect(await portal.db('blobs')).toHaveLength(1);
    expect(await api.checks('arr')).toMatchObject([
      { state: 'failed', unpublished: true, totalRows: 4 },
    ]);

    await warehouse.load(REVENUE);
    portal.pass('1m');
    await work();
    expect((await api.dashboard('arr')).verdict).toBe('up_to_date');
    const [{ history }] = await api.checks('arr');
    expect(history.map(entry => entry.state)).toEqual([
      'passed',
      'failed',
      'passed',
    ]);
  });

  it('block when they cannot be judged', async () => {
    const { run } = await start({ ...GRAIN, grain: 'gone', blocking: true });
    expect((await run('arr')).failure.class).toBe('check_blocked');
  });

  it('let an owner, and no operator, publish anyway once', async () => {
    const { api, portal, run, verdict } = await start(
      { ...GRAIN, blocking: true },
      { operators: 'support' },
    );
    await warehouse.load(DOUBLED);
    const body = { waiveBlocking: true };
    const refused = await api
      .as('support')
      .send('post', `${pathOf('arr')}/runs`, { body });
    expect(refused.status).toBe(403);

    expect(await run('arr', body)).toMatchObject({
      status: 'succeeded',
      waived: true,
    });
    expect(portal.audits).toContainEqual(
      expect.objectContaining({
        actionType: 'waive',
        caller: 'user:default/finance',
      }),
    );
    expect(await verdict()).toBe('check_failed');
    expect((await api.data('arr')).totalRows).toBe(4);
    expect((await run('arr')).status).toBe('failed');
  });

  it('decide the verdict only with severity error, and show rows only to readers', async () => {
    const rows = { name: 'few', rows: { max: 3 }, severity: 'warn' };
    const { api, edit, verdict, work } = await start(rows, HOURLY);
    await warehouse.load(DOUBLED);
    await work();
    expect(await verdict()).toBe('up_to_date');

    await edit([
      rows,
      GRAIN,
      { name: 'fine', dataset: 'main', sql: 'from main where amount < 0' },
    ]);
    await work();
    expect(await api.summary()).toMatchObject({
      counts: { check_failed: 1 },
      attention: {
        items: [
          {
            checks: {
              total: 3,
              passed: 1,
              failed: [GRAIN.name],
              warned: ['few'],
            },
          },
        ],
      },
    });
    const outsider = await api
      .as('marketing')
      .ok('get', `${pathOf('arr')}/checks`);
    expect(outsider.items[1]).toMatchObject({
      state: 'failed',
      withheld: true,
      totalRows: 4,
    });
    expect(JSON.stringify(outsider)).not.toMatch(/2027-01-0[12]|amount"/);
  });

  it('run again at once when edited, outside the history', async () => {
    const other = { name: 'other', rows: { min: 1 } };
    const { api, edit, portal, run, states, work } = await start([
      { ...GRAIN, grain: 'gone' },
      other,
    ]);
    await run('arr');
    expect(await states()).toEqual(['error', 'passed']);

    // The source has moved on, but it is the served data that is judged.
    await warehouse.load(DOUBLED);
    portal.pass('1m');
    await edit([GRAIN, other]);
    expect(await states()).toEqual(['error', 'passed']);
    await work();
    expect(await api.checks('arr')).toMatchObject([
      {
        state: 'passed',
        checkedAt: iso('01-04 08:01'),
        history: [{ state: 'passed' }],
      },
      { checkedAt: iso('01-04 08:00') },
    ]);
    expect(await api.runs('arr')).toHaveLength(1);
    expect(await portal.db('runs')).toHaveLength(1);
  });

  describe('that have failed', () => {
    const MOVED = {
      location: 'url:https://git.example.com/acme/analytics/b.yaml',
    };
    const ON_SOURCE = { name: GRAIN.name, table: 'order', grain: 'day' };
    const OTHER_SOURCE = { source: 'copy' };

    async function startFailed(check) {
      const started = await start(check, HOURLY, {
        sources: { files: warehouse.source, copy: warehouse.source },
      });
      await warehouse.load(DOUBLED);
      await started.settle();
      expect(await started.verdict()).toBe('check_failed');
      return started;
    }

    it.each([
      ['a new description', GRAIN, [{ ...GRAIN, description: 'Daily' }]],
      ['a new name', GRAIN, [{ ...GRAIN, name: 'daily' }]],
      ['a new rule', GRAIN, [{ ...GRAIN, grain: 'amount' }]],
      [
        'a new name and rule',
        GRAIN,
        [{ ...GRAIN, name: 'x', grain: 'amount' }],
      ],
      ['a move to the source', GRAIN, [ON_SOURCE]],
      ['a source of their own', ON_SOURCE, [{ ...ON_SOURCE, ...OTHER_SOURCE }]],
      ['a schedule', ON_SOURCE, [{ ...ON_SOURCE, schedule: { every: '1h' } }]],
      ['a new source of the dashboard', ON_SOURCE, [ON_SOURCE, OTHER_SOURCE]],
      ['a move of their file', GRAIN, [GRAIN, {}, MOVED]],
    ])('stand through %s, until they pass', async (_, check, edited) => {
      const { edit, portal, settle, verdict } = await startFailed(check);
      await edit(...edited);
      expect(await verdict()).toBe('check_failed');
      await settle();
      expect(await verdict()).toBe('check_failed');
      expect(portal.inbox.map(each => each.type)).not.toContain('recovery');

      await warehouse.load(REVENUE);
      portal.pass('1h');
      await settle();
      expect(await verdict()).toBe('up_to_date');
    });

    it('keep their evidence and history under a new name, and as a warning', async () => {
      const { api, edit } = await startFailed(GRAIN);
      const [{ rows, history }] = await api.checks('arr');
      await edit({ ...GRAIN, name: 'daily' });
      await edit({ ...GRAIN, name: 'daily', severity: 'warn' });
      expect(await api.checks('arr')).toMatchObject([
        { name: 'daily', state: 'failed', rows, history },
      ]);
      expect((await api.dashboard('arr')).checks.warned).toEqual(['daily']);
    });

    it('leave no evidence to another file', async () => {
      const { api, edit } = await startFailed(ON_SOURCE);
      await edit(ON_SOURCE, {}, MOVED);
      expect(await api.checks('arr')).toMatchObject([
        { state: 'failed', rows: [], sql: [], history: [], totalRows: null },
      ]);
    });

    it('stand while they wait for a run of an edited query', async () => {
      const { edit, run, verdict, work } = await startFailed(GRAIN);
      await edit({ ...GRAIN, grain: 'n' }, sql('select 1 as n'));
      await work();
      expect(await verdict()).toBe('check_failed');
      await run('arr');
      expect(await verdict()).toBe('up_to_date');
    });

    it('stand through new data that they have not judged', async () => {
      const { api, edit, gate, runner, verdict, work } =
        await startFailed(GRAIN);
      await warehouse.load(REVENUE);
      gate.hold();
      await api.runNow('arr');
      await eventually(() => gate.held.length);
      gate.held.pop().resolve();
      await eventually(() => gate.held.length);
      await edit({ ...GRAIN, description: 'Edited while it ran' });
      gate.release();
      await runner.idle();
      expect((await api.data('arr')).totalRows).toBe(2);
      expect(await verdict()).toBe('check_failed');
      await work();
      expect(await verdict()).toBe('up_to_date');
    });

    it('are not ended by a pass on data that another check holds back', async () => {
      const enough = { name: 'enough', rows: { min: 3 }, blocking: true };
      const { api, run } = await startFailed([GRAIN, enough]);
      await warehouse.load([REVENUE[0], REVENUE[0]]);
      await run('arr');
      await warehouse.load(REVENUE);
      await run('arr');
      expect(await api.checks('arr')).toMatchObject([
        { state: 'failed', unpublished: false, totalRows: 4 },
        { state: 'failed', unpublished: true },
      ]);
    });
  });

  it.each([
    ['good data', true],
    ['no data', false],
  ])(
    'keep a block and its evidence when run now or edited, with %s served',
    async (_, served) => {
      const check = { ...GRAIN, blocking: true };
      const { api, edit, portal, run, states, work } = await start(check);
      if (served) {
        await run('arr');
      }
      await warehouse.load(DOUBLED);
      await run('arr');
      const blocked = await api.checks('arr');
      expect(blocked).toMatchObject([{ state: 'failed', unpublished: true }]);

      portal.pass('1m');
      await api.ok('post', `${pathOf('arr')}/checks/run`);
      await work();
      expect(await api.checks('arr')).toEqual(blocked);
      await edit({ ...check, description: 'Daily' });
      await work();
      expect(await api.checks('arr')).toMatchObject([
        { state: 'failed', unpublished: true, rows: blocked[0].rows },
      ]);

      await warehouse.load(REVENUE);
      await run('arr');
      expect(await states()).toEqual(['passed']);
    },
  );

  it('judge served data as of its run, however much later they are asked', async () => {
    const { api, portal, run, states, work } = await start([
      {
        name: 'fresh',
        dataset: 'main',
        freshness: { column: 'day', within: '3d' },
      },
      { name: 'changes', changesWithin: '25h' },
    ]);
    await run('arr');
    portal.pass('2d');
    await api.ok('post', `${pathOf('arr')}/checks/run`);
    await work();
    expect(await states()).toEqual(['passed', 'passed']);
    await run('arr');
    expect(await states()).toEqual(['failed', 'failed']);
  });

  it('are an error after waiting an hour to run, however often they are asked', async () => {
    const check = { name: 'c', source: 'files', table: 'order', grain: 'day' };
    const { api, portal, states, verdict, work } = await start(check, {
      source: 'push',
      datasets: null,
      schedule: { every: '1d' },
    });
    const report = id => api.report('arr', { id, status: 'succeeded' });
    await report(1);
    await work();
    await report(2);
    portal.pass('59m');
    await report(3);
    expect(await verdict()).toBe('up_to_date');
    portal.pass('1m');
    expect([await verdict(), await states()]).toEqual([
      'check_failed',
      ['error'],
    ]);
    await work();
    portal.pass('2h');
    expect([await verdict(), await states()]).toEqual([
      'up_to_date',
      ['passed'],
    ]);
  });

  it('stay an error through an edit once their schedule has been missed', async () => {
    const check = {
      name: 'c',
      table: 'order',
      grain: 'day',
      schedule: { every: '5m' },
    };
    const { edit, portal, verdict, work } = await start(check, HOURLY);
    await work();
    portal.pass('10m');
    await edit({ ...check, grain: 'amount', schedule: { every: '1h' } });
    expect(await verdict()).toBe('check_failed');
    await work();
    expect(await verdict()).toBe('up_to_date');
  });

  it('wait for the next run when they need a column that the query has just gained', async () => {
    const { edit, run, states, work } = await start([]);
    await run('arr');
    await edit({ ...GRAIN, grain: 'n' }, sql('select 1 as n'));
    await work();
    expect(await states()).toEqual(['pending']);
    await run('arr');
    expect(await states()).toEqual(['passed']);
  });

  it("do not let a result on the old data replace a refresh's", async () => {
    const { api, begin, gate, run, runner, states } = await start(GRAIN);
    await run('arr');
    gate.hold();
    await api.ok('post', `${pathOf('arr')}/checks/run`);
    await begin();
    await eventually(() => gate.held.length);
    const [slowCheck] = gate.held.splice(0);

    gate.release();
    await warehouse.load(DOUBLED);
    await api.runNow('arr');
    await eventually(async () => (await states())[0] === 'failed');
    slowCheck.resolve();
    await runner.idle();
    expect(await states()).toEqual(['failed']);
  });

  it('run now on request, for operators', async () => {
    const { api, run, states, work } = await start({
      name: 'c',
      table: 'order',
      grain: 'day',
    });
    await run('arr');
    await warehouse.load(DOUBLED);
    const url = `${pathOf('arr')}/checks/run`;
    expect((await api.as('marketing').send('post', url)).status).toBe(403);
    expect((await api.ok('post', url)).inProgress).toBe(true);
    await work();
    expect(await states()).toEqual(['failed']);
    expect((await api.ok('get', `${pathOf('arr')}/checks`)).inProgress).toBe(
      false,
    );
  });

  it('run on a schedule of their own, and are an error when that stops', async () => {
    const check = {
      name: 'c',
      table: 'order',
      grain: 'day',
      schedule: { every: '5m' },
    };
    const { api, portal, states, verdict, work } = await start(check, HOURLY);
    await work();
    const before = await api.dashboard('arr');

    await warehouse.load(DOUBLED);
    portal.pass('5m');
    await work();
    const { staleAt, lastRun } = before;
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'check_failed',
      consecutiveFailures: 0,
      staleAt,
      lastRun,
    });

    await warehouse.load(REVENUE);
    portal.pass('5m');
    await work();
    portal.pass('9m59s');
    expect(await verdict()).toBe('up_to_date');
    portal.pass('1s');
    expect([await verdict(), await states()]).toEqual([
      'check_failed',
      ['error'],
    ]);
    expect(await api.names('verdict=check_failed')).toEqual(['arr']);
  });

  it('turn a paused dashboard red at its maxAge, with nothing running', async () => {
    const { api, portal, run, states, verdict } = await start(
      { name: 'age', maxAge: '25h' },
      { state: 'paused' },
    );
    expect(await states()).toEqual(['pending']);
    await run('arr');
    portal.pass('24h59m');
    expect([await verdict(), await states()]).toEqual(['paused', ['passed']]);
    portal.pass('1m');
    expect((await api.summary()).attention.items).toMatchObject([
      { verdict: 'check_failed' },
    ]);
    await run('arr');
    expect(await verdict()).toBe('paused');
  });

  it('catch a file that stopped arriving', async () => {
    const { api, portal, run, states } = await start({
      name: 'drop',
      changesWithin: '25h',
    });
    for (const [wait, state] of [
      ['0s', 'passed'],
      ['24h', 'passed'],
      ['1h', 'failed'],
    ]) {
      portal.pass(wait);
      await run('arr');
      expect(await states()).toEqual([state]);
    }
    expect((await api.checks('arr'))[0].rows).toEqual([
      { unchanged_since: iso('01-04 08:00') },
    ]);
    await warehouse.load(DOUBLED);
    await run('arr');
    expect(await states()).toEqual(['passed']);
  });

  it('on a snapshot read every dataset, and nothing else', async () => {
    const reads = from => ({
      name: from,
      dataset: 'main',
      exists: `from ${from}`,
    });
    const datasets = [
      { name: 'main', sql: 'select 1 as n' },
      { name: 'other', sql: 'select 1 as n' },
    ];
    const { api, run } = await start(
      ['main join other using (n)', '"order"', "read_text('x.txt')"].map(reads),
      { datasets },
    );
    await run('arr');
    expect(await api.checks('arr')).toMatchObject([
      { state: 'passed' },
      { state: 'error', detail: expect.stringContaining('no table "order"') },
      { state: 'error', message: expect.stringContaining('guard') },
    ]);
  });

  it('that outlast the time-out are errors, and hold up only if blocking', async () => {
    const { api, gate, portal, runner } = await start(GRAIN, {
      timeout: '10s',
    });
    gate.hold();
    await api.runNow('arr');
    await eventually(() => gate.held.length);
    gate.held.pop().resolve();
    await eventually(() => gate.held.length);
    portal.pass('10s');
    await runner.tick();
    await runner.idle();
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'check_failed',
      lastRun: { status: 'succeeded' },
    });
    expect((await api.checks('arr'))[0].message).toContain('time-out');
  });

  it("need a second source's leave too, and leave nothing to a file that takes the ref", async () => {
    const sources = {
      files: warehouse.source,
      hr: { ...FILES, allowedLocations: 'url:https://git.example.com/hr/**' },
    };
    const onSource = { name: 'c', sql: 'from "order"' };
    const { api, edit, run } = await start(onSource, {}, { sources });
    await run('arr');
    expect((await api.checks('arr'))[0].rows).toHaveLength(2);

    await edit({ ...onSource, source: 'hr' });
    expect((await api.dashboard('arr')).problems).toMatchObject([
      { path: 'spec.refresh.checks[0].source' },
    ]);
    await edit(
      onSource,
      {},
      { location: 'url:https://git.example.com/x/a.yaml' },
    );
    expect(await api.checks('arr')).toEqual([]);
  });

  it('compare unknown values in the types that only a dataset has', async () => {
    const id = '00000000-0000-0000-0000-00000000000a';
    const cells = [
      ['0.1::float', 0.1],
      ["'-inf'::double", '-Infinity'],
      ['false', 0],
      [`'${id}'::uuid`, id.toUpperCase()],
      ["time '00:00:00'", '00:00'],
      ["'infinity'::timestamp", 'infinity'],
    ];
    const { api, run } = await start(
      cells.map(([name, values], n) => ({
        name,
        dataset: 'main',
        unknown: { column: `c${n}`, values },
      })),
      sql(`select ${cells.map(([cell], n) => `${cell} as c${n}`)}`),
    );
    await run('arr');
    expect(await api.checks('arr')).toMatchObject(
      cells.map(([name]) => ({ name, state: 'failed', totalRows: 1 })),
    );
  });

  it('take no infinite ratio for a pass', async () => {
    const threshold = { sql: 'select 1 / 0', min: 0.9 };
    const { run, states } = await start({ name: 'ratio', threshold });
    await run('arr');
    expect(await states()).toEqual(['error']);
  });

  it('show which columns they cover', async () => {
    const { api, edit, run } = await start(GRAIN);
    await run('arr');
    const coverage = async () =>
      (await api.ok('get', `${pathOf('arr')}/checks`)).coverage.map(c => [
        c.name,
        c.checks,
      ]);
    expect(await coverage()).toEqual([
      ['day', [GRAIN.name]],
      ['amount', []],
    ]);
    await edit({ name: 'sum', sql: 'select 1', covers: 'main.amount' });
    expect(await coverage()).toEqual([
      ['day', []],
      ['amount', ['sum']],
    ]);
  });

  it('are proposed as YAML that passes now, and catches a doubled load', async () => {
    const { api, edit, run, states } = await start(
      [],
      sql('select day, "group", amount from "order"'),
    );
    const rows = REVENUE.flatMap(row =>
      ['a', 'b', 'unknown'].map(group => ({ ...row, group })),
    );
    await warehouse.load(rows);
    await run('arr');
    const url = `${pathOf('arr')}/checks/proposals`;
    expect((await api.as('marketing').send('get', url)).status).toBe(403);

    const { checks } = parse((await api.ok('get', url)).yaml);
    expect(checks).toMatchObject([
      { grain: ['day', 'group'] },
      { freshness: { column: 'day', within: '4d' } },
      { unknown: { column: 'group', values: ['unknown'], max: '50%' } },
      { rows: { min: 3, max: 11 } },
    ]);
    await edit(checks);
    await run('arr');
    expect(await states()).toEqual(['passed', 'passed', 'passed', 'passed']);
    await warehouse.load([...rows, ...rows]);
    await run('arr');
    expect(await states()).toEqual(['failed', 'passed', 'passed', 'failed']);
  });

  describeWithPostgres('with PostgreSQL', () => {
    const sourceAt = url => ({
      sources: { files: { type: 'postgres', url, allowedLocations: ALLOWED } },
    });

    it('never compare as text the numbers that Parquet holds as text', async () => {
      const { api, run } = await start(
        [
          {
            name: 'max',
            dataset: 'main',
            threshold: { sql: 'select max(n) from main', max: 9.5 },
          },
          { name: 'grain', dataset: 'main', grain: 'n' },
          {
            name: 'nan',
            dataset: 'main',
            threshold: { sql: 'select max(odd) from main', min: 0 },
          },
        ],
        sql(
          "select * from (values (9, 1), (10.25, 'NaN'::numeric), (9.0, 2)) as t(n, odd)",
        ),
        sourceAt(postgresUrl),
      );
      await run('arr');
      expect(await api.checks('arr')).toMatchObject([
        { state: 'failed', rows: [{ 'max(n)': '10.25' }] },
        { state: 'failed', rows: [{ occurrences: 2 }] },
        { state: 'error', message: expect.stringContaining('NaN') },
      ]);
    });

    it('try again after 15 minutes when their source was out of reach', async () => {
      const url = Object.assign(new URL(postgresUrl), {
        password: 'wrong',
      }).href;
      const sources = at => ({
        sources: { files: warehouse.source, erp: sourceAt(at).sources.files },
      });
      const check = { name: 'c', source: 'erp', exists: 'select 1' };
      const { portal, run, runner, states } = await start(
        check,
        {},
        sources(url),
      );
      await run('arr');
      await runner.stop();
      const { work } = await portal.start(sources(postgresUrl));
      await work();
      expect(await states()).toEqual(['error']);
      portal.pass('15m');
      await work();
      expect(await states()).toEqual(['passed']);
    });

    it('fail a run that only checks when its source is out of reach', async () => {
      const url = Object.assign(new URL(postgresUrl), {
        password: 'wrong',
      }).href;
      const check = { name: 'c', sql: 'select 1', severity: 'warn' };
      const { run, states } = await start(
        check,
        { datasets: null },
        sourceAt(url),
      );
      expect((await run('arr')).failure.class).toBe('connection_auth');
      expect(await states()).toEqual(['error']);
    });
  });
});
