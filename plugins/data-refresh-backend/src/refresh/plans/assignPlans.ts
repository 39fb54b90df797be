import type { Knex } from 'knex';
import { minBy } from 'lodash';
import type { Context } from '../../platform/Context';
import { anyOf } from '../../platform/database/dialect';
import { closeRun } from '../runs/closeRun';
import { failureOf } from '../runs/failures';
import { isWaiting, lockRuns } from '../runs/RunRecord';
import { isLapsed } from '../../verdict/status/deadlines';
import {
  reconcileAll,
  type LockedStatuses,
} from '../../verdict/status/reconcile';
import { getPlans, lapsesAt, type PlanState } from './planState';

interface Member {
  id: number;
  owner: string;
  source: string;
}

/** Of a dashboard's plans, the first that stops it. */
function assignmentOf(
  plans: PlanState[],
  { owner, source }: Member,
): { plan: string | null; lapsesAt: number | null } {
  const own = plans.filter(
    plan => plan.owners.includes(owner) || plan.sources.includes(source),
  );
  const first = minBy(own, plan => lapsesAt(plan) ?? Infinity);
  return {
    plan: first?.name ?? null,
    lapsesAt: first ? lapsesAt(first) : null,
  };
}

function selectDashboards(db: Knex): Knex.QueryBuilder {
  return db('dashboards').select('id', 'owner', 'source');
}

/** Brings some locked dashboards in line with their plans. */
export async function assignPlans(
  locked: LockedStatuses,
  ids: number[],
): Promise<void> {
  const { context, tx, now } = locked;
  const plans = await getPlans(tx, context.settings);
  const members: Member[] = await selectDashboards(tx).where(
    anyOf(tx, 'id', ids),
  );
  members.forEach(member =>
    locked.record(member.id, {
      type: 'planned',
      ...assignmentOf(plans, member),
    }),
  );

  const stopped = ids.map(locked.get).filter(status => isLapsed(status, now));
  for (const run of await lockRuns(
    tx,
    stopped.map(status => status.activeRunId),
  )) {
    if (isWaiting(run)) {
      await closeRun(locked, run, {
        status: 'skipped',
        failure: failureOf('plan_lapsed', run),
      });
    }
  }
}

/** Does so for every dashboard that is out of line. */
export async function reassignPlans(context: Context): Promise<void> {
  const { db, settings } = context;
  const plans = await getPlans(db, settings);
  const query = selectDashboards(db)
    .join('status', 'dashboard_id', 'id')
    .select('plan', 'lapses_at');
  const rows: (Member & { plan: string | null; lapses_at: string | null })[] =
    await (plans.length > 0 ? query : query.whereNotNull('plan'));

  const outOfLine = rows.filter(row => {
    const wanted = assignmentOf(plans, row);
    return (
      wanted.plan !== row.plan ||
      String(wanted.lapsesAt) !== String(row.lapses_at)
    );
  });
  await reconcileAll(
    context,
    outOfLine.map(row => row.id),
    'apply the plan of',
    assignPlans,
  );
}
