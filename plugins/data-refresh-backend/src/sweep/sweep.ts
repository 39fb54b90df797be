import type { AlertContext } from '../alerting/AlertContext';
import { reviewIncidents } from '../alerting/incidents/reviewIncidents';
import { expireOutsideRuns } from '../external/reports/applyReports';
import { setMark } from '../platform/database/marks';
import { endMaintenance } from '../refresh/maintenance/assignMaintenance';
import type { Plans } from '../refresh/plans/Plans';
import type { SourceContext } from '../refresh/SourceContext';
import type { Board } from '../verdict/board/Board';
import { closeLostRuns, failUnattended } from './closeAbandonedRuns';
import { correctOutdated } from './correctOutdated';
import { enqueueChecks, enqueueDue, enqueueOwed } from './enqueue';

/** Acts on whatever has come due. Any number of replicas may do so at once. */
export async function sweep(
  context: SourceContext & AlertContext,
  plans: Plans,
  board: Board,
): Promise<void> {
  await correctOutdated(context);
  await closeLostRuns(context);
  await expireOutsideRuns(context);
  await failUnattended(context);
  await plans.reviewIfDue();
  await endMaintenance(context);
  await enqueueDue(context);
  await enqueueOwed(context, board);
  await enqueueChecks(context);
  await reviewIncidents(context);
  await setMark(context.db, 'last_sweep', context.clock());
}
