import { findJobsOfDags, saveTaskBuild } from '../../catalog/tables/builds';
import { inTransaction } from '../../platform/database/transaction';
import type { SourceContext } from '../../refresh/SourceContext';
import { askNow } from '../../verdict/status/askNow';
import { changeOutside, settleAll } from './applyReports';

/** The results that an Airflow task has posted to a project. */
export interface JobOfBuild {
  project: { name: string; owner: string };
  dag: string;
  dagRun: string;
  task: string;
  attempt?: number;
  /** The dashboards that it had results for. */
  ids: number[];
  /** Those that failed. Empty if some failure belongs to nothing that is watched here. */
  failedIds: number[];
  /** They came from a service or an admin, and not with the project's key. */
  trusted: boolean;
}

/** Joins a job to the models that it built, and lets their failures explain its own. */
export async function noteJobOfBuild(
  context: SourceContext,
  {
    project,
    dag,
    dagRun,
    task,
    attempt = 1,
    ids,
    failedIds,
    trusted,
  }: JobOfBuild,
): Promise<void> {
  const { db, clock } = context;
  const build = {
    dag,
    dagRun,
    task,
    attempt,
    project: project.name,
    failed: failedIds.length > 0,
    onlyForOwner: trusted ? null : project.owner,
    postedAt: clock(),
  };
  await inTransaction(db, tx => saveTaskBuild(tx, build, ids));

  const job = (await findJobsOfDags(db)).get(dag);
  if (job) {
    await changeOutside(context, job.id, async locked => {
      // The job is running, which an idle poll would take 15 minutes to see.
      askNow(locked, job.id);
      // The tool may have reported the task's failure first.
      await settleAll(locked, locked.get(job.id).failures > 0 ? [job.id] : []);
    });
  }
}
