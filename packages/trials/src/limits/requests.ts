import assert from 'node:assert/strict';
import type {
  BulkResult,
  DatasetRows,
  MaintenanceWindow,
  Page,
} from 'backstage-plugin-data-refresh-common/internal';
import { range } from 'lodash';
import { dashboard, refOf } from '../rig/entities';
import { pathOf, type Case, type Group, type Trial } from './Trial';

const DAY = 86_400_000;
const PUSHED = 1001;

const inDays = (days: number): Date => new Date(Date.now() + days * DAY);

function viewerCases(index: number): Case[] {
  const filtered = (count: number): string =>
    `/data/main?${range(count)
      .map(n => `filter=n:gt:${n}`)
      .join('&')}`;
  return [
    {
      name: '20 filters on a dataset, and no more',
      async check(trial) {
        await trial.run(index);
        const { rows } = await trial.get<DatasetRows>(index, filtered(20));
        assert.deepEqual(rows, [{ n: 20 }]);
        await trial.refused(
          'GET',
          pathOf(index) + filtered(21),
          undefined,
          /^400 filter: .*20/,
        );
      },
    },
  ];
}

function incidentCases(indexes: number[]): Case[] {
  const ids: string[] = [];
  const note = (length: number): object => ({ text: 'x'.repeat(length) });
  return [
    {
      name: '100 incidents in one action, and no more',
      async check(trial) {
        const failing = indexes.slice(0, 101);
        for (const index of failing) {
          await trial.taken('POST', `${pathOf(index)}/reports`, {
            id: 'a',
            status: 'failed',
          });
        }
        for (const index of failing) {
          const [{ id }] = await trial.until('an incident', async () => {
            const { items } = await trial.get<Page<{ id: string }>>(
              index,
              '/incidents',
            );
            return items.length > 0 && items;
          });
          ids.push(id);
        }
        const action = 'acknowledge';
        await trial.refused(
          'POST',
          '/incidents/bulk',
          { action, ids },
          /^400 ids: .*100/,
        );
        const some = ids.slice(1);
        const { done } = await trial.taken<BulkResult>(
          'POST',
          '/incidents/bulk',
          { action, ids: some },
        );
        assert.deepEqual(done.sort(), some.sort());
      },
    },
    {
      name: '200 notes of 2,000 characters, and no more',
      async check(trial) {
        const path = `/incidents/${ids[0]}/notes`;
        await trial.refused('POST', path, note(2001), /^400 .*2000 characters/);
        for (let count = 0; count < 200; count++) {
          await trial.taken('POST', path, note(2000));
        }
        await trial.refused('POST', path, note(1), /^409 .*200 notes/);
      },
    },
  ];
}

function maintenanceCases(indexes: number[]): Case[] {
  const refs = indexes.map(refOf);
  const usual = (): object => ({
    reason: 'A move',
    until: inDays(1),
    entities: [refs[0]],
  });
  const plan = (trial: Trial, more: object): Promise<MaintenanceWindow> =>
    trial.taken('POST', '/maintenance', { ...usual(), ...more });
  const refused = (trial: Trial, more: object, says: RegExp): Promise<void> =>
    trial.refused('POST', '/maintenance', { ...usual(), ...more }, says);
  return [
    {
      name: 'A window of 30 days on 1,000 names, and no more',
      async check(trial) {
        await refused(trial, { until: inDays(30.01) }, /^400 .*30 days/);
        await refused(trial, { entities: refs }, /^400 .*1000 names/);
        await refused(trial, { reason: 'x'.repeat(501) }, /^400 reason: .*500/);
        await refused(
          trial,
          { from: inDays(367), until: inDays(368) },
          /^400 .*next year/,
        );
        const { dashboards } = await plan(trial, {
          until: inDays(30),
          entities: refs.slice(1),
          reason: 'x'.repeat(500),
        });
        assert.equal(dashboards, 1000);
      },
    },
    {
      name: '100 windows of one caller, and no more',
      async check(trial) {
        for (let count = 1; count < 100; count++) {
          await plan(trial, {});
        }
        await refused(trial, {}, /100 windows/);
      },
    },
  ];
}

const RELIABILITY: Case = {
  name: 'A report on the longest period that can be written',
  mostGrowthMb: 100,
  async check(trial) {
    const { items } = await trial.taken<Page<unknown>>(
      'GET',
      '/reliability?from=0001-01-01&to=9999-12-31',
    );
    assert.ok(items.length >= PUSHED);
  },
};

/** What people ask of the API at and past its limits, on dashboards numbered from `first`. */
export function largeRequests(first: number): Group {
  const pushed = range(first + 1, first + 1 + PUSHED);
  const sql = 'select generate_series(0, 20) as n';
  return {
    entities: [
      dashboard(first, {
        source: 'warehouse',
        datasets: [{ name: 'main', sql }],
      }),
      ...pushed.map(index => dashboard(index, { source: 'push' })),
    ],
    cases: [
      ...viewerCases(first),
      ...incidentCases(pushed),
      ...maintenanceCases(pushed),
      RELIABILITY,
    ],
  };
}
