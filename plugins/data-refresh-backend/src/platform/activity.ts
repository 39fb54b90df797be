import type {
  Activity,
  ActivityQuery,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { pickBy } from 'lodash';
import { anyOf, newestFirst, type Range } from './database/clauses';
import { column, Table, type RecordOf } from './database/Table';

const activityTable = new Table('activity', {
  id: column.number,
  at: column.number,
  kind: column.oneOf<Activity['kind']>(),
  status: column.oneOf<Activity['status']>(),
  dashboardId: column.number.orNull,
  plan: column.text.orNull,
  actor: column.text.orNull,
  text: column.text,
});

type ActivityRecord = RecordOf<typeof activityTable>;

/** A line of the activity feed. Whoever can see its dashboard can read it. */
export type Entry = Pick<ActivityRecord, 'kind' | 'text'> &
  Partial<ActivityRecord>;

export async function recordActivity(
  db: Knex,
  at: number,
  ...entries: Entry[]
): Promise<void> {
  const defaults = {
    at,
    status: 'succeeded',
    dashboardId: null,
    plan: null,
    actor: null,
  } as const;
  await activityTable.insert(
    db,
    entries.map(entry => ({ ...defaults, ...entry })),
  );
}

/** The feed of some dashboards and plans, newest first. */
export function findActivity(
  db: Knex,
  {
    dashboardIds,
    plans,
  }: { dashboardIds: number[] | { except: number[] }; plans: string[] },
  { kind, status, since, until }: ActivityQuery,
  range: Range,
): Promise<ActivityRecord[]> {
  const ofDashboards = Array.isArray(dashboardIds)
    ? anyOf(db, 'dashboard_id', dashboardIds)
    : db.raw('plan is null and (dashboard_id is null or not (?))', [
        anyOf(db, 'dashboard_id', dashboardIds.except),
      ]);
  const query = activityTable
    .where(db, pickBy({ kind, status }))
    .where(either => either.whereIn('plan', plans).orWhere(ofDashboards))
    .whereBetween('at', [
      since ? Date.parse(since) : 0,
      until ? Date.parse(until) : Number.MAX_SAFE_INTEGER,
    ]);
  return activityTable.read(newestFirst(query, range));
}

export async function pruneActivity(db: Knex, cutoff: number): Promise<void> {
  await activityTable.where(db).where('at', '<', cutoff).delete();
}
