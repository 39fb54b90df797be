import type { Activity } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { chunk } from 'lodash';
import type { Context } from './Context';
import { BATCH_SIZE } from './database/inBatches';

/** A line of the activity feed. Whoever can see its dashboard can read it. */
export interface Entry extends Pick<Activity, 'kind' | 'text'> {
  status?: Activity['status'];
  dashboardId?: number;
  plan?: string;
  actor?: string;
}

export async function recordActivity(
  db: Knex,
  at: number,
  ...entries: Entry[]
): Promise<void> {
  for (const batch of chunk(entries, BATCH_SIZE)) {
    await db('activity').insert(
      batch.map(
        ({
          kind,
          text,
          status = 'succeeded',
          dashboardId = null,
          plan = null,
          actor = null,
        }) => ({
          at,
          kind,
          status,
          plan,
          actor,
          text,
          dashboard_id: dashboardId,
        }),
      ),
    );
  }
}

export async function pruneActivity({
  db,
  clock,
  settings,
}: Context): Promise<void> {
  await db('activity')
    .where('at', '<', clock() - settings.keep.runs)
    .delete();
}
