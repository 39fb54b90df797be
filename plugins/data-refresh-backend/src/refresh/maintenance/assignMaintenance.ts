import { isEqual, map, memoize } from 'lodash';
import type { Context } from '../../platform/Context';
import { askNow } from '../../verdict/status/askNow';
import { isInMaintenance, mayRun } from '../../verdict/status/deadlines';
import {
  findDue,
  findMaintenanceAssignments,
} from '../../verdict/status/findStatuses';
import {
  reconcileAll,
  type LockedStatuses,
} from '../../verdict/status/reconcile';
import type { Maintenance, Status } from '../../verdict/status/Status';
import { isBad } from '../checks/checkState';
import { requestChecks } from '../checks/updateChecks';
import { enqueueRuns } from '../runs/enqueueRuns';
import { coveredBy, findCandidates, type Candidate } from './coverage';
import { stretchOf } from './stretchOf';
import { getWindows, type Window } from './windows';

/** Gives what a dashboard's status should hold in place of `stored`. */
function assigner(
  { settings }: Context,
  windows: Window[],
  now: number,
): (candidate: Candidate, stored: Maintenance | null) => Maintenance | null {
  const tests = windows.map(each => coveredBy(each.coverage, settings.admins));
  // Most dashboards share their windows with many others.
  const stretchFor = memoize(
    (covering: Window[]) => stretchOf(covering, now),
    covering => JSON.stringify(map(covering, 'key')),
  );
  return (candidate, stored) => {
    const next = stretchFor(windows.filter((_, at) => tests[at](candidate)));
    const goesOn = [stored, next].every(maintenance =>
      isInMaintenance({ maintenance }, now),
    );
    return goesOn ? { ...next!, from: stored!.from } : next;
  };
}

/** Runs again what has failed, for statuses as they were when their maintenance ended. */
async function runAgain(
  locked: LockedStatuses,
  ended: Status[],
): Promise<void> {
  const failing = ended.filter(
    status =>
      status.failures > 0 &&
      mayRun(status, locked.now) &&
      // Nobody is waiting for a manual run that failed before the window.
      (status.schedule !== 'manual' ||
        status.lastRunAt! >= status.maintenance!.from),
  );
  failing
    .filter(({ kind }) => kind === 'queried')
    .forEach(({ dashboardId }) =>
      locked.record(dashboardId, { type: 'retryNow', afresh: true }),
    );
  await enqueueRuns(
    locked,
    failing
      .filter(({ triggered, activeRunId }) => triggered && activeRunId === null)
      .map(({ dashboardId }) => ({ dashboardId, trigger: 'retry' })),
  );
  const ids = map(ended, 'dashboardId');
  ids.forEach(id => askNow(locked, id));
  await requestChecks(locked, ids, check => isBad(check.state));
}

/** Brings some locked dashboards in line with the windows. */
export async function assignMaintenance(
  locked: LockedStatuses,
  ids: number[],
): Promise<void> {
  const { context, tx, now } = locked;
  const windows = await getWindows(tx, context.settings);
  const assign = assigner(context, windows, now);
  const concerned = ids.filter(
    id => windows.length > 0 || locked.get(id).maintenance,
  );
  if (concerned.length === 0) {
    return;
  }
  const ended: Status[] = [];
  for (const candidate of await findCandidates(tx, concerned)) {
    const before = locked.get(candidate.id);
    const maintenance = assign(candidate, before.maintenance);
    if (isEqual(maintenance, before.maintenance)) {
      continue;
    }
    const ends =
      (before.maintenance?.from ?? Infinity) <= now &&
      !isInMaintenance({ maintenance }, now);
    locked.record(candidate.id, {
      type: 'maintenance',
      facts: { maintenance, ...(ends && { maintenanceEndedAt: now }) },
    });
    if (ends) {
      ended.push(before);
    }
  }
  if (ended.length > 0) {
    await runAgain(locked, ended);
  }
}

/** Assigns maintenance anew to every dashboard whose status disagrees with the windows. */
export async function reassignMaintenance(context: Context): Promise<void> {
  const { db, clock, settings } = context;
  const windows = await getWindows(db, settings);
  const assigned = await findMaintenanceAssignments(db);
  const assign = assigner(context, windows, clock());
  const candidates = await findCandidates(
    db,
    windows.length > 0 ? undefined : [...assigned.keys()],
  );
  const outOfLine = candidates.filter(candidate => {
    const stored = assigned.get(candidate.id) ?? null;
    return !isEqual(assign(candidate, stored), stored);
  });
  await reconcileAll(
    context,
    map(outOfLine, 'id'),
    'apply the maintenance of',
    assignMaintenance,
  );
}

/** Ends the maintenance whose time is up. */
export async function endMaintenance(context: Context): Promise<void> {
  await reconcileAll(
    context,
    await findDue(context.db, 'maintenanceEndsAt', context.clock()),
    'end the maintenance of',
    assignMaintenance,
  );
}
