import { setImmediate } from 'node:timers/promises';
import type { Knex } from 'knex';
import { map, min, uniq } from 'lodash';
import type { Context } from '../../platform/Context';
import { batched } from '../../platform/database/batched';
import { getMark, lockMark, setMark } from '../../platform/database/marks';
import { inTransaction } from '../../platform/database/transaction';
import { findDue, getStatuses } from '../status/findStatuses';
import { CLOCK_TOLERANCE } from '../status/futureTimes';
import { reconcileAll } from '../status/reconcile';
import { dependantsOf, loadGraph } from '../upstream/dependencies';
import {
  deleteChanges,
  findChanges,
  hasChanges,
  isCorrection,
  type Change,
} from './changes';
import { findOpenIntervals, forgetFuture, saveIntervals } from './intervals';
import { Replay, type Present } from './Replay';

/** Loads the dashboards whose verdicts some changes may have altered, and all that they depend or depended on. */
async function loadPresent(
  tx: Knex.Transaction,
  changes: Change[],
  alsoIds: number[],
): Promise<Present> {
  const changed = uniq(map(changes, 'dashboardId'));
  const judged = [...changed, ...(await dependantsOf(tx, changed)), ...alsoIds];
  const former = map(
    changes.flatMap(change => change.linksBefore ?? []),
    'upstreamId',
  );
  const graph = await loadGraph(tx, uniq([...judged, ...former]), 'above');
  const ids = uniq([...judged, ...former, ...graph.dependants.keys()]);
  return {
    statuses: await getStatuses(tx, ids),
    links: [...graph.upstreams.values()].flat(),
    open: await findOpenIntervals(tx, ids),
  };
}

/** Carries the history on towards `now`, and resolves to whether it has got there. */
async function carryOn(
  { clock }: Context,
  tx: Knex.Transaction,
  now: number,
): Promise<boolean> {
  const recorded = await lockMark(tx, 'history_until');
  const changes = await findChanges(tx);
  // The clock is read anew, since another replica may have recorded while this one waited.
  const rightAt = min([clock(), ...map(changes.filter(isCorrection), 'at')])!;
  const wasFast = recorded > rightAt + CLOCK_TOLERANCE;
  const from = wasFast
    ? Math.min(rightAt, now)
    : recorded || min([now, ...map(changes, 'at')])!;
  const alsoIds = wasFast ? await forgetFuture(tx, from) : [];

  const ids = map(changes, 'id');
  const present = await loadPresent(tx, changes, alsoIds);
  // Whatever was committed during that read is undone too, and left for the next time.
  const replay = new Replay(present, [
    ...changes,
    ...(await findChanges(tx, ids)),
  ]);

  const to = Math.max(from, now);
  const reached = replay.run(new Set(ids), { from, to }, alsoIds);
  await saveIntervals(tx, [...replay.intervals]);
  await deleteChanges(tx, replay.done);
  await setMark(tx, 'history_until', reached);
  return reached === to;
}

async function catchUp(context: Context): Promise<void> {
  const { db, clock } = context;
  const now = clock();
  const [due, recorded, changed] = await Promise.all([
    findDue(db, 'changesAt', now),
    getMark(db, 'history_until'),
    hasChanges(db),
  ]);
  const wasFast = (recorded ?? 0) > now + CLOCK_TOLERANCE;
  if (due.length === 0 && !changed && !wasFast) {
    return;
  }
  // Locking a status records any deadline that has passed as a change, so there is nothing more to do.
  await reconcileAll(context, due, 'note the deadline of', async () => {});
  while (!(await inTransaction(db, tx => carryOn(context, tx, now)))) {
    await setImmediate();
  }
}

/** Concurrent callers share one recording, so that each does not hold a connection while it waits for the lock. */
const recorders = new WeakMap<Context, () => Promise<void>>();

/**
 * Brings the history up to the present. What it records does not depend on how
 * often that is done, or by which replica. If nothing has changed it only reads.
 */
export function recordHistory(context: Context): Promise<void> {
  const record =
    recorders.get(context) ?? batched<void, void>(() => catchUp(context));
  recorders.set(context, record);
  return record();
}
