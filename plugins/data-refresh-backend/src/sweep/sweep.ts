import { reviewIncidents } from '../alerting/incidents/reviewIncidents';
import type { Board } from '../verdict/board/Board';
import type { Context } from '../platform/Context';
import { getMark, setMark } from '../platform/database/marks';
import { expireOutsideRuns } from '../external/reports/applyReports';
import type { Plans } from '../refresh/plans/Plans';
import { MINUTE } from '../platform/time';
import { closeLostRuns } from './closeLostRuns';
import { enqueueChecks } from './enqueueChecks';
import { enqueueDue } from './enqueueDue';
import { enqueueOwed } from './enqueueOwed';
import { failUnattended } from './failUnattended';

const DELAYED_AFTER = 20 * MINUTE;

/** Acts on whatever has come due. Any number of replicas may do so at once. */
export async function sweep(
  context: Context,
  plans: Plans,
  board: Board,
): Promise<void> {
  await closeLostRuns(context);
  await expireOutsideRuns(context);
  await failUnattended(context);
  await plans.reviewIfDue();
  await enqueueDue(context);
  await enqueueOwed(context, board);
  await enqueueChecks(context);
  await reviewIncidents(context);
  await setMark(context.db, 'last_sweep', context.clock());
}

export interface Heartbeat {
  lastSweepAt: number | null;
  delayed: boolean;
}

export async function readHeartbeat({
  db,
  clock,
}: Context): Promise<Heartbeat> {
  const lastSweepAt = await getMark(db, 'last_sweep');
  return {
    lastSweepAt,
    delayed: lastSweepAt !== null && clock() - lastSweepAt >= DELAYED_AFTER,
  };
}
