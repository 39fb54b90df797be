import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  durationToMillis,
  nextSlot,
} from 'backstage-plugin-data-refresh-common/internal';
import { createToolHttp } from 'backstage-plugin-data-refresh-node';
import { airflow, LOGIN, until } from '../../__testUtils__/realAirflow';
import { pathOf } from '../../__testUtils__/TestClient';
import { ALLOWED, describePortal } from '../../__testUtils__/TestPortal';
import { airflowToolType } from '../../__testUtils__/tools';

// `npm run test:interop` starts Airflow, with the DAGs of scripts/interop/airflow.
const { AIRFLOW_HOME, AIRFLOW_URL } = process.env;
const WEEKLY = { schedule: { every: '7d' } };
const LIMIT_MS = 300_000;

/** Has a task `fail`, `skip` or `wait` for as long as `body` takes. */
async function whileTold(taskAndAction, body) {
  const file = join(AIRFLOW_HOME, taskAndAction);
  writeFileSync(file, '');
  try {
    return await body();
  } finally {
    rmSync(file);
  }
}

describePortal(
  'real Airflow',
  createPortal => {
    jest.setTimeout(LIMIT_MS);
    beforeAll(airflow.signIn);

    /** Watches each DAG as a dashboard of its name, on a clock that is never behind Airflow's. */
    async function watch(dags) {
      const portal = await createPortal();
      portal.now = Date.now();
      portal.toolTypes.push(airflowToolType);
      for (const [dag, { dependsOn, ...refresh }] of Object.entries(dags)) {
        portal.declare(
          dag,
          { source: 'tool', datasets: undefined, target: { dag }, ...refresh },
          { dependsOn },
        );
      }
      const tool = { type: 'airflow', allowedLocations: ALLOWED };
      const replica = await portal.start({
        sources: { tool: { ...tool, url: AIRFLOW_URL, ...LOGIN } },
      });
      await replica.settle();
      const { api } = replica;
      // From the list, since opening a dashboard has its tool asked.
      const listed = async dag =>
        (await api.ok('get', '/dashboards')).items.find(
          ({ name }) => name === dag,
        );
      return {
        portal,
        replica,
        api,
        listed,
        /** The verdict once the usual polls of that time have been made. */
        async verdictAfter(duration, dag) {
          portal.now = Math.max(portal.now, Date.now());
          // In one leap, an upstream would be Unknown for want of polls.
          await replica.live(
            duration,
            durationToMillis(duration) > 900_000 ? '15m' : duration,
          );
          return (await listed(dag)).verdict;
        },
      };
    }

    it('lists its DAGs, with their owners, tags and assets', async () => {
      const session = await airflowToolType.signIn(
        { url: AIRFLOW_URL, ...LOGIN },
        createToolHttp({ signal: new AbortController().signal }),
      );
      const { items, complete } = await session.discover();
      const orders = {
        connection: { kind: 'postgres', host: 'db', port: 5432 },
        database: 'shop',
        schema: 'sales',
        name: 'orders',
      };
      expect(complete).toBe(true);
      expect(
        Object.fromEntries(items.map(item => [item.id, item])),
      ).toMatchObject({
        producer: { owners: ['data'], tags: ['core'], writesTables: [orders] },
        consumer: {
          owners: [],
          readsTables: [orders],
          switchedOff: true,
        },
      });
    });

    it.each([
      ['new_york', '0 6 * * 1-5', 'America/New_York'],
      ['kolkata', '0 6 * * *', 'Asia/Kolkata'],
      ['odd_days_or_saturdays', '0 16 1-31/2 * SAT', 'America/New_York'],
      ['asset_or_time', '0 6 * * *', 'UTC'],
    ])('expects %s when Airflow will start it', async (dag, cron, timezone) => {
      await airflow.pause(dag, false);
      await airflow.ended(dag, 1);
      const { portal, listed } = await watch({ [dag]: {} });
      const due = nextSlot({ cron, timezone }, portal.now);
      const { verdict, nextRunAt } = await listed(dag);

      expect((await airflow.get(`${dag}/details`)).timezone).toBe('UTC');
      expect(Date.parse((await airflow.get(dag)).next_dagrun_run_after)).toBe(
        due,
      );
      expect([verdict, Date.parse(nextRunAt)]).toEqual(['up_to_date', due]);
    });

    it('tells an interval, no schedule and a timetable that it cannot read apart', async () => {
      const dags = { every_two_hours: {}, by_hand: {}, events: {} };
      for (const dag of Object.keys(dags)) {
        await airflow.pause(dag, false);
      }
      await airflow.ended('every_two_hours', 1);
      const { listed } = await watch(dags);
      expect(await Promise.all(Object.keys(dags).map(listed))).toMatchObject([
        { verdict: 'up_to_date', schedule: { every: '2h' } },
        { verdict: 'not_scheduled' },
        { verdict: 'unknown', reason: expect.stringContaining('schedule') },
      ]);
    });

    it('is Failing while a DAG is paused', async () => {
      await airflow.pause('paused', false);
      await airflow.ended('paused', 1);
      const { portal, replica, api, listed, verdictAfter } = await watch({
        paused: {},
      });
      expect((await listed('paused')).verdict).toBe('up_to_date');

      await airflow.pause('paused');
      portal.pass('1s');
      let answer;
      api
        .ok('post', `${pathOf('paused')}/check-status`)
        .then(reply => (answer = reply));
      await until(() => replica.watch().then(() => answer));
      expect((await listed('paused')).verdict).toBe('failing');

      await airflow.pause('paused', false);
      expect(await verdictAfter('15m', 'paused')).toBe('up_to_date');
      await airflow.pause('paused');
      expect(await verdictAfter('15m', 'paused')).toBe('failing');
    });

    it('judges a DAG that an asset triggers by its upstream', async () => {
      await airflow.pause('consumer', false);
      await whileTold('producer.tidy.wait', async () => {
        await airflow.start('producer');
        await airflow.ended('consumer', 1);
      });
      await airflow.ended('producer', 1);
      const { portal, replica, verdictAfter } = await watch({
        producer: WEEKLY,
        consumer: { dependsOn: ['producer'] },
      });
      expect(await verdictAfter('2h', 'consumer')).toBe('up_to_date');

      // A skipped task leaves the producer a success, and updates no asset.
      await whileTold('producer.load.skip', () => airflow.run('producer'));
      await verdictAfter('15m', 'consumer');
      expect(await verdictAfter('2h', 'consumer')).toBe('stale');
      await airflow.run('producer');
      await airflow.ended('consumer', 2);
      expect(await verdictAfter('15m', 'consumer')).toBe('up_to_date');

      portal.entities.get('consumer').spec.dependsOn = [];
      portal.entities.get('consumer').relations.pop();
      await replica.syncCatalog();
      expect(await verdictAfter('1s', 'consumer')).toBe('unknown');
    });

    it('is Failing under a successful run until the failed task succeeds', async () => {
      const { api, verdictAfter } = await watch({ forgiving: WEEKLY });
      const run = () => airflow.run('forgiving');
      expect(await whileTold('forgiving.load.fail', run)).toBe('success');
      expect(await verdictAfter('15m', 'forgiving')).toBe('failing');
      expect(await verdictAfter('15m', 'forgiving')).toBe('failing');
      expect((await api.runs('forgiving'))[0].failure.detail).toContain('load');

      expect(await whileTold('forgiving.load.skip', run)).toBe('success');
      expect(await verdictAfter('15m', 'forgiving')).toBe('failing');

      // Between two polls, so that only its times show that it ran again.
      await airflow.clear('forgiving', -1);
      expect(await verdictAfter('15m', 'forgiving')).toBe('up_to_date');
      await whileTold('forgiving.load.fail', () =>
        airflow.clear('forgiving', -1),
      );
      expect(await verdictAfter('15m', 'forgiving')).toBe('failing');
    });

    it('recovers although the task that fails with any other is now skipped', async () => {
      const { verdictAfter } = await watch({ with_watcher: WEEKLY });
      await whileTold('with_watcher.watcher.fail', () =>
        whileTold('with_watcher.load.fail', () => airflow.run('with_watcher')),
      );
      expect(await verdictAfter('15m', 'with_watcher')).toBe('failing');
      await airflow.run('with_watcher');
      expect(await verdictAfter('15m', 'with_watcher')).toBe('up_to_date');
    });

    it('recovers when the failed run is cleared, and not when an older one is', async () => {
      const { api, verdictAfter } = await watch({ plain: WEEKLY });
      await airflow.run('plain');
      await whileTold('plain.load.fail', () => airflow.run('plain'));
      expect(await verdictAfter('15m', 'plain')).toBe('failing');

      expect(await airflow.clear('plain', 0)).toEqual(['success', 'failed']);
      expect(await verdictAfter('15m', 'plain')).toBe('failing');
      expect(await airflow.clear('plain', 1)).toEqual(['success', 'success']);
      expect(await verdictAfter('15m', 'plain')).toBe('up_to_date');
      expect(await api.runs('plain')).toHaveLength(2);
    });

    it('starts a run, and cancels another without calling it a failure', async () => {
      await airflow.pause('slow', false);
      const { portal, api, verdictAfter } = await watch({ slow: WEEKLY });
      const latest = async () => {
        await verdictAfter('10s', 'slow');
        return (await api.runs('slow')).at(-1);
      };
      await api.runNow('slow');
      await until(async () => (await latest()).status === 'succeeded');

      await whileTold('slow.load.wait', async () => {
        const run = await api.runNow('slow');
        await until(async () =>
          (await latest()).streams.some(({ state }) => state === 'running'),
        );
        await api.cancel(run);
        await until(async () => (await latest()).finishedAt);
      });
      expect(await airflow.ended('slow', 2)).toEqual(['success', 'failed']);
      expect((await latest()).status).toBe('cancelled');
      expect([await verdictAfter('15m', 'slow'), portal.inbox]).toEqual([
        'up_to_date',
        [],
      ]);
    });
  },
  'SQLITE_3',
);
