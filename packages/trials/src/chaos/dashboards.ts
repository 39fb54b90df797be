import type { Entity } from '@backstage/catalog-model';
import { range } from 'lodash';
import { dashboard, refOf } from '../rig/entities';
import type { Dashboard } from './Evidence';
import type { Round } from './rounds';
import { MINUTE } from './world/Clock';

/**
 * Every slot is in the first hour of the day. So the slots are known without
 * asking the plugin, and afterwards hours can pass with nothing going stale.
 */
export const MIDNIGHT = new Date().setUTCHours(48, 0, 0, 0);

export function declareDashboards(
  round: Round,
): (Dashboard & { entity: Entity })[] {
  return range(round.dashboards).map(index => {
    const period = index < round.busy ? 1 : round.period;
    const minutes = range(index % period, round.minutes, period);
    const fragileQuery = index % 10 === 1;
    const fragileCheck = index % 10 === 2;
    // So short that data goes stale in the queue, with no failure to give it away.
    const grace = index % 3 === 0 ? 3000 : undefined;
    const select = (from: string): string =>
      `select ${index} as dashboard, edition, position, total,
         (spoilt and ${fragileCheck})::int as bad from ${from}`;
    return {
      ref: refOf(index),
      slots: minutes.map(minute => MIDNIGHT + minute * MINUTE),
      period: period * MINUTE,
      grace,
      fragileCheck,
      entity: dashboard(index, {
        source: 'warehouse',
        schedule: { cron: `${minutes} 0 * * *` },
        grace: grace && `${grace / 1000}s`,
        datasets: [
          {
            name: 'main',
            sql: select(`witnessed_rows(${index}, ${fragileQuery})`),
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
        // Its data is spoilt on purpose, for the check to find.
        monitors: 'off',
        alerts: { to: 'channel:peer' },
      }),
    };
  });
}
