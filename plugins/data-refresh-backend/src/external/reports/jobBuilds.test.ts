import { mockCredentials } from '@backstage/backend-test-utils';
import { FakeDbt } from '../../__testUtils__/FakeDbt';
import { ARTIFACTS } from '../../__testUtils__/postArtifacts';
import { ALLOWED, describePortal } from '../../__testUtils__/TestPortal';
import { AirflowMock, airflowToolType } from '../../__testUtils__/tools';

const NODES = {
  orders: {},
  revenue: { reads: ['orders'] },
  customers: {},
  'exposure.board': { reads: ['revenue'] },
  'exposure.people': { reads: ['customers'] },
};
const DAG = { dag: 'nightly' };
const BROKEN = { orders: 'error' };
const CAUSED = {
  nightly: 'failing',
  orders: 'failing',
  revenue: 'upstream_problem',
  board: 'upstream_problem',
};

const tableUri = name => `postgres://127.0.0.1:1/dw/prod/${name}`;

describePortal('dbt run by an Airflow task', createPortal => {
  let airflow;
  afterEach(() => airflow.close());

  async function start({ jobOwner = 'data', readers = {} } = {}) {
    const portal = await createPortal();
    airflow = await new AirflowMock(3).start();
    airflow.now = () => portal.now;
    airflow.addTarget('nightly', DAG);
    airflow.setSchedule(DAG, '08:00');
    for (const [dag, uris] of Object.entries<string[]>(readers)) {
      airflow.addTarget(dag, { dag });
      airflow.setSchedule({ dag }, { timetable_summary: 'Asset' });
      for (const uri of uris) {
        airflow.addAsset(uri, { writers: [DAG], readers: [{ dag }] });
      }
    }
    portal.toolTypes.push(airflowToolType);
    const replica = await portal.start({
      admins: ['admin'],
      sources: {
        airflow: {
          type: 'airflow',
          allowedLocations: [],
          ...airflow.settings,
        },
        warehouse: {
          type: 'postgres',
          url: 'postgres://reader@127.0.0.1:1/dw',
          allowedLocations: [],
        },
      },
      projects: {
        shop: {
          type: 'dbt',
          source: 'warehouse',
          owner: 'data',
          schedule: { times: '08:00' },
          allowedLocations: ALLOWED,
        },
        etl: {
          type: 'airflow',
          source: 'airflow',
          owner: jobOwner,
          allowedLocations: ALLOWED,
        },
      },
    });
    const api = replica.api.as('admin');
    const dbt = new FakeDbt(portal, NODES);
    const { key } = await api.ok('post', '/projects/shop/keys');
    const world = {
      portal,
      replica,
      api,
      dbt,
      poster: api.with(`Bearer ${key}`),
      async post(run, outcomes) {
        const { results, manifest } = dbt.run(outcomes);
        const query = new URLSearchParams({
          ...DAG,
          dagRun: run.id,
          task: 'build',
        });
        for (const file of [manifest, results]) {
          await world.poster.ok('post', `${ARTIFACTS}?${query}`, file);
        }
        await replica.discover();
      },
      async end(run, tasks) {
        const streams = Object.entries({
          load: 'success',
          build: 'success',
          export: 'success',
          ...tasks,
        }).map(([name, toolStatus]) => ({ name, toolStatus }));
        airflow.advance(
          run,
          Object.keys(tasks).length > 0 ? 'failed' : 'succeeded',
          { streams },
        );
        portal.pass('1m');
        if (run.status === 'succeeded') {
          Object.keys(readers).forEach(dag => airflow.addRun({ dag }));
        }
        await replica.live('20m', '10m');
      },
      /** One run of the DAG, and then the rest of its day. */
      async day(outcomes = {}, tasks = {}) {
        const endsAt = portal.now + 24 * 3_600_000;
        const run = airflow.addRun(DAG, { status: 'running' });
        await world.post(run, outcomes);
        await world.end(run, {
          ...(outcomes === BROKEN && {
            build: 'failed',
            export: 'upstream_failed',
          }),
          ...tasks,
        });
        portal.now = endsAt;
        await replica.watch();
        await replica.settle();
      },
      troubles: async () =>
        Object.fromEntries(
          (await api.ok('get', '/dashboards')).items
            .filter(({ verdict }) => verdict !== 'up_to_date')
            .map(({ name, verdict }) => [name, verdict]),
        ),
      told: () =>
        portal.inbox
          .filter(({ type }) => type !== 'reminder')
          .map(({ title }) => title),
    };
    await world.day();
    await replica.discover();
    expect(await world.troubles()).toEqual({});
    portal.inbox.length = 0;
    return world;
  }

  it('makes one incident of a broken model for as long as it lasts, and one build clears it', async () => {
    const { api, day, portal, told, troubles } = await start();
    await day(BROKEN);
    expect(await troubles()).toEqual(CAUSED);
    expect(portal.inbox[0].lines.at(-1)).toBe('The dashboard is "board".');
    expect((await api.summary()).attention.items).toMatchObject([
      { name: 'orders' },
    ]);
    expect(
      await api.ok('get', '/dashboards/resource/etl/nightly'),
    ).toMatchObject({ affects: 0 });

    await day(BROKEN);
    await day(BROKEN);
    await day(BROKEN);
    expect(await troubles()).toEqual({ ...CAUSED, revenue: 'stale' });
    await day();
    expect(await troubles()).toEqual({});
    expect(told()).toEqual([
      'orders: the refresh is failing',
      'orders: recovered',
    ]);
  });

  it('spares a job that reads only what was built well, though the failed job announces it', async () => {
    const { day, troubles } = await start({
      readers: {
        mail: [tableUri('customers')],
        bill: [tableUri('orders')],
        train: [tableUri('customers'), 'all-built'],
      },
    });
    await day(BROKEN);
    await day(BROKEN);
    await day(BROKEN);
    expect(await troubles()).toEqual({
      ...CAUSED,
      revenue: 'stale',
      bill: 'upstream_problem',
      train: 'upstream_problem',
    });
    await day({}, { export: 'failed' });
    expect((await troubles()).mail).toBe('upstream_problem');
  });

  it('lets go of a DAG that is switched off once something else builds its models', async () => {
    const { dbt, portal, poster, replica, troubles } = await start();
    airflow.switchOff(DAG);
    await replica.live('2h', '30m');
    await replica.discover();
    expect((await troubles()).customers).toBe('upstream_problem');

    portal.pass('1m');
    await poster.ok('post', ARTIFACTS, dbt.run().results);
    await replica.discover();
    expect(await troubles()).toEqual({ nightly: 'failing' });
  });

  it('keeps failures through a claim, which starts no runs of a source that its file may not use', async () => {
    const { api, day, portal, replica, troubles } = await start();
    await day(BROKEN, { load: 'failed' });
    const before = await troubles();
    const claim = (name, claims, rest = {}) =>
      portal.declare(name, {
        source: undefined,
        datasets: undefined,
        claims,
        ...rest,
      });
    claim('orders', 'shop/orders');
    claim('nightly', 'etl/nightly');
    await replica.discover();
    expect(await troubles()).toEqual(before);

    claim('nightly', 'etl/nightly', {
      schedule: { every: '1h' },
      trigger: true,
    });
    await replica.discover();
    expect(
      (await api.ok('get', '/dashboards/resource/default/nightly')).problems,
    ).toMatchObject([
      {
        path: 'spec.refresh.trigger',
        message: expect.stringContaining('allowedLocations of source'),
      },
    ]);
  });

  it('counts any other failure of the job, until the job succeeds', async () => {
    const { day, told, troubles } = await start();
    await day(BROKEN, { load: 'failed' });
    expect(await troubles()).toEqual({
      ...CAUSED,
      customers: 'upstream_problem',
      people: 'upstream_problem',
    });
    await day();
    expect(await troubles()).toEqual({});
    expect(told()).toContain('nightly: the refresh is failing');

    // The task fails after it has posted good results.
    await day({}, { build: 'failed' });
    expect((await troubles()).customers).toBe('upstream_problem');
  });

  it('tells of a job that stops running while its failure is explained', async () => {
    const { day, replica, told } = await start();
    await day(BROKEN);
    await replica.live('3d', '12h');
    expect(told()).toContain('nightly: the data is stale');
  });

  it("explains another team's failure only on the word of a service, even if that comes late", async () => {
    const world = await start({ jobOwner: 'platform' });
    const { api, end, post, told, troubles } = world;
    const run = airflow.addRun(DAG, { status: 'running' });
    await post(run, BROKEN);
    await end(run, { build: 'failed' });
    expect(told()).toContain('nightly: the refresh is failing');

    world.poster = api.with(mockCredentials.service.header());
    await post(run, BROKEN);
    expect(await troubles()).toEqual(CAUSED);
  });
});
