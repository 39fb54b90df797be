import { isMatch, keyBy, map, minBy } from 'lodash';
import type { Context } from '../../platform/Context';
import {
  findDashboards,
  type DashboardRecord,
} from '../../verdict/dashboards/DashboardRecord';
import { isLapsed } from '../../verdict/status/deadlines';
import { findPlanAssignments } from '../../verdict/status/findStatuses';
import {
  reconcileAll,
  type LockedStatuses,
} from '../../verdict/status/reconcile';
import type { Status } from '../../verdict/status/Status';
import { closeRun } from '../runs/closeRun';
import { failureOf } from '../runs/failures';
import { isWaiting, lockRuns } from '../runs/RunRecord';
import { getPlans, lapsesAt, type PlanState } from './planState';

const NO_PLAN = { plan: null, lapsesAt: null };

/** Of a dashboard's plans, the first that stops it. */
function assignmentOf(
  plans: PlanState[],
  { owner, source }: Pick<DashboardRecord, 'owner' | 'source'>,
): Pick<Status, 'plan' | 'lapsesAt'> {
  const own = plans.filter(
    plan => plan.owners.includes(owner!) || plan.sources.includes(source!),
  );
  const first = minBy(own, plan => lapsesAt(plan) ?? Infinity);
  return {
    plan: first?.name ?? null,
    lapsesAt: first ? lapsesAt(first) : null,
  };
}

/** Brings some locked dashboards in line with their plans. */
export async function assignPlans(
  locked: LockedStatuses,
  ids: number[],
): Promise<void> {
  const { context, tx, now } = locked;
  const plans = await getPlans(tx, context.settings);
  const members = await findDashboards(
    tx,
    { id: ids },
    'id',
    'owner',
    'source',
  );
  members.forEach(member =>
    locked.record(member.id, {
      type: 'planned',
      facts: assignmentOf(plans, member),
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

/** Assigns plans anew to every dashboard whose status disagrees with them. */
export async function reassignPlans(context: Context): Promise<void> {
  const { db, settings } = context;
  const plans = await getPlans(db, settings);
  const assigned = keyBy(await findPlanAssignments(db), 'dashboardId');
  const members = await findDashboards(
    db,
    plans.length > 0 ? {} : { id: map(assigned, 'dashboardId') },
    'id',
    'owner',
    'source',
  );
  const outOfLine = members.filter(
    member =>
      !isMatch(assigned[member.id] ?? NO_PLAN, assignmentOf(plans, member)),
  );
  await reconcileAll(
    context,
    map(outOfLine, 'id'),
    'apply the plan of',
    assignPlans,
  );
}
