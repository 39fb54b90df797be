import type {
  Activity,
  ActivityQuery,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import type { Scope } from '../../verdict/board/BoardView';
import { anyOf } from '../../platform/database/dialect';
import { toIso } from '../../platform/time';

type ActivityRow = Pick<
  Activity,
  'kind' | 'status' | 'actor' | 'text' | 'title'
> & {
  id: string;
  at: string;
  entity_ref: string | null;
  hash: string | null;
};

/** The feed of some dashboards and plans, newest first, starting below the id `before`. */
export async function findActivity(
  db: Knex,
  { scope, plans }: { scope: Scope; plans: string[] },
  {
    kind,
    status,
    since,
    until,
    before,
    limit,
  }: ActivityQuery & { before?: number; limit: number },
): Promise<Activity[]> {
  const query = db('activity')
    .leftJoin('dashboards', 'dashboards.id', 'activity.dashboard_id')
    .where(either =>
      either
        .whereIn('plan', plans)
        .orWhere(
          scope === 'all'
            ? db.raw('plan is null')
            : anyOf(db, 'entity_ref', [...scope]),
        ),
    )
    .where('activity.id', '<', before ?? Number.MAX_SAFE_INTEGER)
    .whereBetween('at', [
      since ? Date.parse(since) : 0,
      until ? Date.parse(until) : Number.MAX_SAFE_INTEGER,
    ])
    .orderBy('activity.id', 'desc')
    .limit(limit);
  if (kind) {
    query.whereIn('kind', kind);
  }
  if (status) {
    query.whereIn('status', status);
  }
  const rows: ActivityRow[] = await query.select(
    'activity.id',
    'at',
    'kind',
    'status',
    'actor',
    'text',
    'entity_ref',
    'title',
    'hash',
  );
  return rows.map(({ id, at, entity_ref: entityRef, hash, ...row }) => ({
    ...row,
    id: String(id),
    at: toIso(Number(at)),
    entityRef,
    removed: hash === '',
  }));
}
