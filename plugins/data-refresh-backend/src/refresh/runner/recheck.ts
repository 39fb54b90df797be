import { hasCome } from '../../platform/time';
import { getStatuses } from '../../verdict/status/findStatuses';
import { getChecks, isOnData, queueOf } from '../checks/CheckRecord';
import { judgeChecks } from '../checks/judgeChecks';
import { getRuns } from '../runs/RunRecord';
import type { JobResult, Work } from './Work';

async function recheckIn(work: Work, directory: string): Promise<JobResult> {
  const { context, tools, timeLimit, run } = work;
  const { entityRef } = work.instructions;
  const { db, clock } = context;
  // Read before the data, so that a refresh in between voids these results.
  const due = (await getChecks(db, [run.dashboardId])).filter(
    check => hasCome(check.dueAt, clock()) && queueOf(check) === run.source,
  );
  const status = (await getStatuses(db, [run.dashboardId])).get(
    run.dashboardId,
  )!;
  const needsData = due.some(isOnData);
  const [served] = await getRuns(db, [needsData ? status.servedRunId : null]);
  const data = served && {
    ...served,
    datasets: await tools.snapshots.fetchRun(served.id, directory),
    outdated: served.version !== status.version,
  };
  const reportedRows = served?.outsideId ? served.rows : undefined;
  return {
    status: 'checked',
    checks: await judgeChecks(
      { context, tools, timeLimit, entityRef, data, reportedRows },
      due,
    ),
  };
}

/** Runs the checks that are due, on the served data or their source. */
export function recheck(work: Work): Promise<JobResult> {
  return work.tools.scratch.use(directory => recheckIn(work, directory));
}
