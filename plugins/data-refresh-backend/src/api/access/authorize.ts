import {
  ConflictError,
  NotAllowedError,
  NotFoundError,
} from '@backstage/errors';
import { quote } from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import type { Project, Projects } from '../../discovery/Project';
import { mayInherit, type Origin } from '../../query/sources/Source';
import { getRuns, type RunRecord } from '../../refresh/runs/RunRecord';
import type { SourceContext } from '../../refresh/SourceContext';
import {
  findListed,
  findListedOrMissing,
  type Listed,
} from '../../verdict/dashboards/findListed';
import { parseId } from '../reads/cursor';
import { canSee, type Caller } from './Caller';

/**
 * What an operation takes, beyond seeing the dashboard. `report` takes what `run`
 * does, and also reaches a dashboard that is missing from the catalog.
 */
export type Need = 'see' | 'run' | 'report' | 'manage' | { read: Origin[] };

function refusalOf(need: Exclude<Need, 'see'>): string {
  if (need === 'run' || need === 'report') {
    return 'That takes the role of operator or owner, and the permission data-refresh.run.';
  }
  if (need === 'manage') {
    return 'That takes the role of owner, and the permission data-refresh.manage.';
  }
  const who = need.read.some(origin => origin.restricted)
    ? "a place among the source's own readers"
    : 'the role of reader, operator or owner';
  return `Reading its data takes ${who}, and the permission data-refresh.data.read.`;
}

/** A hidden dashboard gets the very answer that a missing one does. */
export async function authorize(
  caller: Caller,
  listed: Listed | undefined,
  need: Need,
  notFound: string,
): Promise<Listed> {
  const visible =
    listed &&
    canSee(caller, listed.dashboard.entityRef) &&
    (await caller.stillSees(listed.dashboard.entityRef));
  if (listed && need !== 'see') {
    const [grant] = await caller.grantsOn([listed.dashboard]);
    const allowed =
      typeof need === 'string'
        ? grant[need === 'report' ? 'run' : need]
        : grant.mayRead(need.read);
    // A token restricted to one permission can use it without browsing.
    if (allowed && (visible || caller.kind === 'service')) {
      return listed;
    }
    if (visible) {
      throw new NotAllowedError(
        `Not allowed on ${listed.dashboard.entityRef}. ${refusalOf(need)}`,
      );
    }
  }
  if (!visible) {
    throw new NotFoundError(notFound);
  }
  return listed;
}

export async function requireDashboard(
  db: Knex,
  caller: Caller,
  entityRef: string,
  need: Need | ((listed: Listed) => Promise<Need>) = 'see',
): Promise<Listed> {
  const find = need === 'report' ? findListedOrMissing : findListed;
  const [listed] = await find(db, { entityRef });
  const needed =
    typeof need === 'function' ? listed && (await need(listed)) : need;
  return authorize(
    caller,
    listed,
    needed,
    `There is no dashboard ${entityRef}.`,
  );
}

export async function requireRun(
  db: Knex,
  caller: Caller,
  id: string,
  need: Need,
): Promise<RunRecord> {
  const [run] = await getRuns(db, [parseId(id) ?? null]);
  const [listed] =
    run?.purpose === 'refresh'
      ? await findListed(db, { id: run.dashboardId })
      : [];
  await authorize(caller, listed, need, `There is no run ${id}.`);
  return run;
}

/** A run of a dashboard whose data the caller may read: by default the served one. */
export async function requireData(
  { db, sources }: SourceContext,
  caller: Caller,
  entityRef: string,
  runId?: string,
): Promise<Listed & { run: RunRecord }> {
  let run: RunRecord | undefined;
  const listed = await requireDashboard(
    db,
    caller,
    entityRef,
    async ({ dashboard, status }) => {
      const id = runId === undefined ? status.servedRunId : parseId(runId);
      run = (await getRuns(db, [id ?? null])).find(
        each => each.dashboardId === dashboard.id,
      );
      return { read: run ? [run] : [] };
    },
  );

  if (!run) {
    throw new NotFoundError(
      runId === undefined
        ? `${entityRef} has no data yet: no run has succeeded.`
        : `${entityRef} has no run ${runId}.`,
    );
  }
  if (!mayInherit(listed.dashboard, run, sources)) {
    throw new NotAllowedError(
      `This data was read for another catalog file, and the one that declares ${entityRef} now may not use source "${run.source}".`,
    );
  }
  return { ...listed, run };
}

export async function requireAdmin(caller: Caller): Promise<void> {
  if (!(await caller.isAdmin())) {
    throw new NotAllowedError(
      'That takes a place among dataRefresh.admins, and the permission data-refresh.admin.',
    );
  }
}

export function requireProject(projects: Projects, name: string): Project {
  const project = projects.valid.get(name);
  if (projects.mistaken.has(name)) {
    throw new ConflictError(
      `The config of project ${quote(name)} has a mistake, which the doctor names.`,
    );
  }
  if (!project) {
    throw new NotFoundError(`There is no project ${quote(name)}.`);
  }
  return project;
}

/** A project that the caller may post results to. */
export async function requirePoster(
  projects: Projects,
  caller: Caller,
  name: string,
): Promise<Project> {
  if (!(await caller.mayPostTo(name))) {
    throw new NotAllowedError(
      `Posting to project ${quote(name)} takes a key of that project, a service token with the permission data-refresh.run, or an admin.`,
    );
  }
  return requireProject(projects, name);
}
