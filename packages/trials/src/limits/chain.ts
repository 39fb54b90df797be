import assert from 'node:assert/strict';
import type { Entity } from '@backstage/catalog-model';
import type {
  Dashboard,
  Diagnosis,
  Page,
  Summary,
  Timeline,
} from 'backstage-plugin-data-refresh-common';
import { range, uniq } from 'lodash';
import { dashboard, refOf } from '../rig/entities';
import type { Case, Trial } from './Trial';

const DEPTH = 1000;
/** These refresh while the root is broken, and so again in turn when it recovers. */
const READERS = [...range(1, 21), DEPTH];
/** The others are manual and never run, or the trial would mostly time a thousand runs. */
const SCHEDULED = [0, ...READERS];

async function summary({ portal }: Trial): Promise<Summary> {
  return portal.call('GET', '/summary');
}

/** Dashboard 0 is the root, and each of the others depends on the one before. */
export const chainEntities: Entity[] = range(DEPTH + 1).map(index =>
  dashboard(
    index,
    {
      source: 'chain',
      schedule: SCHEDULED.includes(index) ? { every: '1d' } : 'manual',
      datasets: [
        { name: 'main', sql: index ? 'select 1' : 'select id from orders' },
      ],
      alerts: { to: 'channel:chat', after: 1 },
    },
    index ? [index - 1] : [],
  ),
);

/** In this order: each goes on from where the one before has left the chain. */
export const chainCases: Case[] = [
  {
    name: `A chain ${DEPTH} deep is read from the catalog`,
    async check(trial) {
      await trial.until(
        'the chain to be up to date',
        async () =>
          (await summary(trial)).counts.up_to_date === SCHEDULED.length,
      );
    },
  },
  {
    name: 'Its root fails, and one alert counts the rest',
    async check(trial) {
      await trial.warehouse.query('alter table orders rename to moved');
      assert.equal((await trial.run(0)).failure?.class, 'schema_drift');
      await trial.until('the alert', async () => trial.alerts.length > 0);
      assert.match(trial.alerts[0], /affects 1000 dashboards downstream/);
    },
  },
  {
    name: "The last one's verdict",
    async check(trial) {
      const { verdict, upstream } = await trial.get(DEPTH);
      assert.equal(verdict, 'upstream_problem');
      assert.deepEqual(
        upstream?.causes.map(cause => cause.entityRef),
        [refOf(0)],
      );
    },
  },
  {
    name: "The last one's diagnosis",
    async check(trial) {
      const { chain } = await trial.get<Diagnosis>(DEPTH, '/diagnosis');
      assert.deepEqual(
        chain.map(link => link.entityRef),
        range(DEPTH).map(refOf).reverse(),
      );
      const { depth, verdict } = chain[DEPTH - 1];
      assert.deepEqual([depth, verdict], [DEPTH, 'failing']);
    },
  },
  {
    name: 'The summary',
    async check(trial) {
      const { counts, attention } = await summary(trial);
      assert.equal(counts.upstream_problem, READERS.length);
      const [{ entityRef, affects }] = attention.items;
      assert.deepEqual([entityRef, affects], [refOf(0), DEPTH]);
    },
  },
  {
    name: 'The largest page of the table',
    async check({ portal }) {
      const { items, totalItems } = await portal.call<Page<Dashboard>>(
        'GET',
        '/dashboards?source=chain&limit=500',
      );
      assert.deepEqual([items.length, totalItems], [500, DEPTH + 1]);
      assert.deepEqual(
        uniq(items.map(item => item.upstream?.causes[0].entityRef)),
        [undefined, refOf(0)],
      );
    },
  },
  {
    name: 'The largest page of the timeline',
    async check({ portal }) {
      const { items } = await portal.call<Timeline>(
        'GET',
        '/timeline?limit=500',
      );
      assert.deepEqual(
        items.map(lane => lane.entityRef),
        range(500).map(refOf),
      );
    },
  },
  {
    name: `${READERS.length} links refresh meanwhile, and stay suspect`,
    async check(trial) {
      for (const index of READERS) {
        assert.equal((await trial.run(index)).failure, null);
      }
      assert.equal(
        (await summary(trial)).counts.upstream_problem,
        READERS.length,
      );
    },
  },
  {
    name: 'The root recovers, and they refresh in turn',
    async check(trial) {
      await trial.warehouse.query('alter table moved rename to orders');
      assert.equal((await trial.run(0)).failure, null);
      await trial.until(
        'the chain to recover',
        async () =>
          (await summary(trial)).counts.up_to_date === SCHEDULED.length &&
          trial.alerts.length > 1,
      );
      assert.equal((await trial.get(DEPTH)).lastRun?.number, 3);
      assert.equal(trial.alerts.length, 2);
      assert.match(trial.alerts[1], /Dashboard 0: recovered/);
    },
  },
];
