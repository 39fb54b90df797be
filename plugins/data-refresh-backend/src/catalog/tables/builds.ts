import type { Knex } from 'knex';
import { map, uniq } from 'lodash';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { DAY } from '../../platform/time';
import {
  findDashboards,
  type DashboardRecord,
} from '../../verdict/dashboards/DashboardRecord';
import { getStatuses } from '../../verdict/status/findStatuses';

/** How long a task's builds are kept behind its latest. */
const KEPT_FOR = 35 * DAY;

const { text, number, flag } = column;

const builtByTable = new Table('built_by', { dashboardId: number, dag: text });

const taskBuildsTable = new Table('task_builds', {
  dag: text,
  dagRun: text,
  task: text,
  project: text,
  attempt: number,
  /** The results held a failure of something that is watched here. */
  failed: flag,
  /** Set if they came with a project's key, which speaks only for that owner's jobs. */
  onlyForOwner: text.orNull,
  postedAt: number,
});

export type TaskBuild = RecordOf<typeof taskBuildsTable>;

type Job = Pick<DashboardRecord, 'id' | 'entityRef'>;

/** Stores that a task has posted the results of some dashboards. */
export async function saveTaskBuild(
  tx: Knex.Transaction,
  build: TaskBuild,
  ids: number[],
): Promise<void> {
  const { dag, dagRun, task, project, attempt, postedAt } = build;
  const [before] = await taskBuildsTable.find(tx, {
    dag,
    dagRun,
    task,
    project,
  });
  if (before && before.attempt > attempt) {
    return;
  }
  // One attempt may post several artifacts.
  const failed = build.failed || (before?.attempt === attempt && before.failed);
  await taskBuildsTable.upsert(
    tx,
    [{ ...build, failed }],
    'dag',
    'dagRun',
    'task',
    'project',
  );
  await taskBuildsTable
    .where(tx, { dag, task, project })
    .where('posted_at', '<', postedAt - KEPT_FOR)
    .delete();

  const known = new Set(
    map(await builtByTable.find(tx, { dag }, 'dashboardId'), 'dashboardId'),
  );
  await builtByTable.upsert(
    tx,
    uniq(ids)
      .filter(id => !known.has(id))
      .sort((a, b) => a - b)
      .map(dashboardId => ({ dashboardId, dag })),
    'dashboardId',
  );
}

/** The discovered job of each DAG. A name that two projects have is left out, since a build does not say which it means. */
export async function findJobsOfDags(db: Knex): Promise<Map<string, Job>> {
  const jobs = await findDashboards(
    db,
    { type: 'job', setAside: false },
    'id',
    'entityRef',
    'target',
    'project',
    'hash',
  );
  const found = new Map<string, Job>();
  for (const [dag, all] of Map.groupBy(
    jobs.filter(job => job.project !== null),
    job => job.target?.dag,
  )) {
    // A job that is missing from the catalog counts until another job has its name.
    const listed = all.filter(job => job.hash !== '');
    const [job, other] = listed.length > 0 ? listed : all;
    if (typeof dag === 'string' && !other) {
      found.set(dag, job);
    }
  }
  return found;
}

/** Of some runs of a job, the tasks that posted failed results. */
export async function findFailedBuilds(
  db: Knex,
  job: DashboardRecord,
  dagRuns: string[],
): Promise<Pick<TaskBuild, 'dagRun' | 'task'>[]> {
  const dag = String(job.target?.dag);
  const builds =
    job.project === null
      ? []
      : await taskBuildsTable.find(db, { dag, dagRun: dagRuns, failed: true });
  return builds.length > 0 && (await findJobsOfDags(db)).get(dag)?.id === job.id
    ? builds.filter(
        ({ onlyForOwner }) =>
          onlyForOwner === null || onlyForOwner === job.projectOwner,
      )
    : [];
}

/** Which jobs run what, by ref. */
export interface Builds {
  /** The job that last built each model. */
  jobOf: Map<string, string>;
  /** The projects whose results each job has posted. */
  projectsOf: Map<string, string[]>;
}

async function hasRunSince(
  db: Knex,
  ids: number[],
  time: number,
): Promise<boolean> {
  const statuses = await getStatuses(db, ids);
  return [...statuses.values()].some(each => (each.lastSuccessAt ?? 0) > time);
}

/** `isListed` tells whether a job's project still has it. */
export async function findBuilds(
  db: Knex,
  isListed: (entityRef: string) => boolean,
): Promise<Builds> {
  const posted: { dag: string; project: string; at: string | number }[] =
    await taskBuildsTable
      .where(db)
      .groupBy('dag', 'project')
      .select('dag', 'project')
      .max({ at: 'posted_at' });
  const builds: Builds = { jobOf: new Map(), projectsOf: new Map() };
  if (posted.length === 0) {
    return builds;
  }
  const jobs = await findJobsOfDags(db);
  const built = Map.groupBy(await builtByTable.find(db), row => row.dag);
  const statuses = await getStatuses(db, map([...jobs.values()], 'id'));
  for (const [dag, all] of Map.groupBy(posted, each => each.dag)) {
    const job = jobs.get(dag);
    if (!job) {
      continue;
    }
    builds.projectsOf.set(job.entityRef, map(all, 'project'));
    const ids = map(built.get(dag), 'dashboardId');
    const postedAt = Math.max(...all.map(({ at }) => Number(at)));
    // It is switched off, and something else builds its models now.
    const isReplaced =
      statuses.get(job.id)?.watch?.toolSwitchedOff &&
      (await hasRunSince(db, ids, postedAt));
    if (isListed(job.entityRef) && !isReplaced) {
      const models = await findDashboards(
        db,
        { id: ids, setAside: false },
        'entityRef',
      );
      models.forEach(({ entityRef }) =>
        builds.jobOf.set(entityRef, job.entityRef),
      );
    }
  }
  return builds;
}
