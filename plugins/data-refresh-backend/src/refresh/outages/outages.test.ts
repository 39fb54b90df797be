import { range } from 'lodash';
import {
  ALLOWED,
  describePortal,
  eventually,
} from '../../__testUtils__/TestPortal';
import { at } from '../../__testUtils__/times';
import { AirflowMock, airflowToolType } from '../../__testUtils__/tools';
import { ON_WAREHOUSE, withWarehouse } from '../../__testUtils__/withWarehouse';

const PROBE = 'select 1 as ok';
const DOWN = 'connection_unreachable';

describePortal('a source that is down', createPortal => {
  /** Two daily dashboards, which have failed their way deep into back-off. */
  async function setUp(fault, more = []) {
    const world = await withWarehouse(await createPortal(), [
      ['a', ON_WAREHOUSE],
      ['b', ON_WAREHOUSE],
      ...more,
    ]);
    world.warehouse.fault = fault;
    world.portal.setTime('01-05 07:01');
    await world.live('5h', '1h');
    world.warehouse.queries = [];
    return {
      ...world,
      /** Lets some seconds pass, as the scheduler would on each replica. */
      async wait(seconds, replicas = [world]) {
        for (const _ of range(seconds / 5)) {
          world.portal.pass('5s');
          await Promise.all(replicas.map(replica => replica.probe()));
          await world.settle();
        }
      },
    };
  }

  it('gets one probe for all dashboards and replicas, and all runs again when it answers', async () => {
    const check = {
      name: 'none',
      source: 'warehouse',
      sql: 'select 1 as n where false',
      schedule: { times: ['12:00'] },
    };
    const world = await setUp(DOWN, [
      ['by-hand', { ...ON_WAREHOUSE, schedule: 'manual' }],
      ['checked', { ...ON_WAREHOUSE, source: 'files', checks: [check] }],
      ['paused', { ...ON_WAREHOUSE, state: 'paused' }],
    ]);
    const { warehouse, verdicts, wait } = world;
    await world.run('by-hand');
    await world.run('paused');
    warehouse.queries = [];
    const replicas = [world, await world.start()];
    await wait(30, replicas);
    expect(warehouse.queries).toEqual([PROBE, PROBE, PROBE]);

    warehouse.fault = undefined;
    await wait(10, replicas);
    expect(await verdicts()).toEqual([
      'up_to_date',
      'up_to_date',
      'not_scheduled',
      'up_to_date',
      'failing',
    ]);
    warehouse.queries = [];
    await wait(20, replicas);
    expect(warehouse.queries).toEqual([]);
  });

  it('has a run that hung across its return tried again at once', async () => {
    const world = await setUp(DOWN);
    const { api, gate, portal, warehouse } = world;
    const refresh = gate.refresh;
    const giveUp = Promise.withResolvers();
    gate.refresh = jest.fn(() => giveUp.promise);
    await api.runNow('a');
    await eventually(() => gate.refresh.mock.calls.length);
    gate.refresh = refresh;
    warehouse.fault = undefined;
    portal.pass('5s');
    await world.probe();
    giveUp.resolve({ ok: false, failure: { class: DOWN } });
    await world.runner.idle();
    await world.settle();
    expect(await world.verdicts()).toEqual(['up_to_date', 'up_to_date']);
  });

  it('is not probed for a fault of the query', async () => {
    const { wait, warehouse } = await setUp('query_error');
    await wait(15);
    expect(warehouse.queries).toEqual([]);
  });

  it('is not sent a refused password again, until a run shows that it works', async () => {
    const { run, verdicts, wait, warehouse } = await setUp('connection_auth');
    await wait(30);
    expect(warehouse.queries).toEqual([]);
    warehouse.fault = undefined;
    await run('a');
    await wait(5);
    expect(await verdicts()).toEqual(['up_to_date', 'up_to_date']);
  });

  it('is left alone once it is back and refuses the password, until a restart', async () => {
    const { start, verdicts, wait, warehouse } = await setUp(DOWN);
    await wait(5);
    warehouse.fault = 'connection_auth';
    await wait(40);
    expect(warehouse.queries).toEqual([PROBE, PROBE]);
    warehouse.fault = undefined;
    await wait(5, [await start()]);
    expect(await verdicts()).toEqual(['up_to_date', 'up_to_date']);
  });

  it('does not set off a loop of retries by answering only its probe', async () => {
    const { gate, portal, wait, warehouse } = await setUp(DOWN);
    const refresh = gate.refresh;
    gate.refresh = request => {
      portal.now++;
      warehouse.fault = request.datasets[0].sql === PROBE ? undefined : DOWN;
      return refresh(request);
    };
    await wait(55);
    const query = 'select 1 as n';
    expect(warehouse.queries).toEqual([PROBE, query, query, PROBE]);
  });

  it('that is a watched tool has one target asked often, and all when it answers', async () => {
    const portal = await createPortal();
    const mock = await new AirflowMock(3).start();
    try {
      mock.now = () => portal.now;
      portal.toolTypes.push(airflowToolType);
      for (const name of ['a', 'b', 'c', 'd']) {
        const target = mock.addTarget();
        mock.setSchedule(target, '06:00');
        mock.addRun(target, {
          startedAt: at('01-04 06:00'),
          finishedAt: at('01-04 06:05'),
        });
        portal.declare(name, { source: 'tool', datasets: undefined, target });
      }
      const tool = { type: 'airflow', allowedLocations: ALLOWED };
      const { api, live, settle } = await portal.start({
        sources: { tool: { ...tool, ...mock.settings } },
      });
      await settle();
      mock.outage = { status: 503 };
      await live('1h', '15m');
      const counts = async () => (await api.summary()).counts;
      expect(await counts()).toMatchObject({ unknown: 4 });

      mock.requests.length = 0;
      await live('1m', '10s');
      expect(mock.requests).toHaveLength(3);
      mock.outage = undefined;
      await live('20s', '10s');
      expect(await counts()).toMatchObject({ up_to_date: 4 });
    } finally {
      await mock.close();
    }
  });
});
