import type { Entity } from '@backstage/catalog-model';
import { omit, range } from 'lodash';
import { dashboard, refOf } from '../rig/entities';
import type { Dashboard } from './Evidence';
import type { Round } from './rounds';
import { MINUTE } from './world/Clock';

/**
 * Every slot is in the first hour of the day. So the slots are known without
 * asking the plugin, and afterwards hours can pass with nothing going stale.
 */
export const MIDNIGHT = new Date().setUTCHours(48, 0, 0, 0);

/** What refreshes elsewhere is never due during a round, so only a failure takes it out of green. */
export const ELSEWHERE = {
  schedule: { cron: '30 22 * * *' },
  alerts: { to: 'channel:peer' },
};

const isFragileCheck = (index: number): boolean => index % 10 === 2;

/** So short that data goes stale in the queue, with no failure to give it away. */
const graceOf = (index: number): number | undefined =>
  index % 3 === 0 ? 3000 : undefined;

const periodOf = (round: Round, index: number): number =>
  index < round.busy ? 1 : round.period;

function minutesOf(round: Round, index: number): number[] {
  const period = periodOf(round, index);
  return range(index % period, round.minutes, period);
}

/** Those that the portal queries. */
export function describeDashboards(round: Round): Dashboard[] {
  return range(round.dashboards).map(index => ({
    ref: refOf(index),
    slots: minutesOf(round, index).map(minute => MIDNIGHT + minute * MINUTE),
    period: periodOf(round, index) * MINUTE,
    grace: graceOf(index),
    fragileCheck: isFragileCheck(index),
  }));
}

export function pushedIndexes({ dashboards, pushed }: Round): number[] {
  return range(dashboards, dashboards + pushed);
}

function queried(round: Round, index: number, isReleased: boolean): Entity {
  const grace = graceOf(index);
  const select = (from: string): string =>
    `select ${index} as dashboard, edition, position, total,
       (spoilt and ${isFragileCheck(index)})::int as bad from ${from}`;
  return dashboard(index, {
    source: 'warehouse',
    schedule: { cron: `${minutesOf(round, index)} 0 * * *` },
    grace: grace && `${grace / 1000}s`,
    datasets: [
      {
        name: 'main',
        sql: select(`witnessed_rows(${index}, ${index % 10 === 1})`),
      },
      { name: 'twin', sql: select('facts') },
    ],
    checks: [
      {
        name: 'no-bad-rows',
        dataset: 'main',
        sql: 'select * from main where bad = 1',
      },
    ],
    // Its data is spoilt on purpose, for the check to find. The last release refuses this key.
    monitors: isReleased ? undefined : 'off',
    alerts: { to: 'channel:peer' },
  });
}

/** The catalog's file, for this version or for the last release. */
export function declareEntities(round: Round, isReleased: boolean): object[] {
  return [
    ...range(round.dashboards).map(index => queried(round, index, isReleased)),
    ...pushedIndexes(round).map(index =>
      dashboard(index, { source: 'push', ...ELSEWHERE }),
    ),
  ].map(entity => omit(entity, 'relations', 'metadata.annotations'));
}
