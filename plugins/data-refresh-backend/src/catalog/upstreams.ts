import { differenceBy, groupBy, isEqual, map, sortBy, union } from 'lodash';
import type { Context } from '../platform/Context';
import { isGone } from '../verdict/dashboards/absence';
import {
  findDashboards,
  updateDashboards,
  type MissingDependency,
} from '../verdict/dashboards/DashboardRecord';
import {
  findUnknownReads,
  getStatuses,
  selectFollowers,
} from '../verdict/status/findStatuses';
import { reconcileAll } from '../verdict/status/reconcile';
import { requestReviews } from '../verdict/status/reviewRequests';
import type { Status, UnknownReads } from '../verdict/status/Status';
import {
  dependantsOf,
  getAllDependencies,
  getDependenciesOf,
  setDependencies,
} from '../verdict/upstream/dependencies';
import { updateFollowers } from '../verdict/upstream/followers';
import {
  cyclesOf,
  nearestDependencies,
  type Dependency,
} from '../verdict/upstream/graph';
import {
  findLastUpstreamTrouble,
  isCause,
} from '../verdict/upstream/traceTrouble';
import type { GetEntities } from './catalogQuery';
import { withProblem, type Declaration } from './declaration';
import { readIntermediates, type Intermediate } from './intermediates';
import { findBuilds, type Builds } from './tables/builds';
import type { Joined } from './tables/joinTables';

const MOST_UNKNOWN_TABLES = 100;

/** The refs of each dashboard's direct upstreams. */
type Upstreams = Map<string, string[]>;

interface Links {
  upstreams: Upstreams;
  missing: Map<string, MissingDependency[]>;
  unknown: Map<string, UnknownReads | null>;
  builds: Builds;
  joined: Listing['joined'];
}

/** What is known of the dashboards that the catalog lists, by ref. */
interface Listing {
  dependsOn: ReadonlyMap<string, string[]>;
  joined: ReadonlyMap<string, Joined>;
  /** Those with `deadline: upstream`, and those that run after upstream. */
  readers: ReadonlySet<string>;
  followers: string[];
}

/** `unwatched` are the entities without a verdict at which its `dependsOn` ends. */
function unknownReadsOf(
  { tables = [], untold = [] }: Partial<Joined> = {},
  unwatched: MissingDependency[],
): UnknownReads | null {
  const unknown = {
    tables: union(
      tables,
      map(
        unwatched.filter(each => each.direct),
        'entityRef',
      ),
    ).slice(0, MOST_UNKNOWN_TABLES),
    untold: unwatched.every(each => each.direct)
      ? untold
      : [
          ...untold,
          'It depends indirectly on an entity that nothing here watches.',
        ],
  };
  return unknown.tables.length + unknown.untold.length > 0 ? unknown : null;
}

/** A view has no runs to wait for, so what runs after it waits for the tables that it reads. */
function followThroughReaders(
  upstreams: Upstreams,
  { followers, readers }: Listing,
): void {
  const of = (refs: Iterable<string>): Upstreams =>
    new Map([...refs].map(ref => [ref, upstreams.get(ref)!]));
  nearestDependencies(of(followers), of(readers)).forEach((reached, ref) =>
    upstreams.set(ref, reached),
  );
}

/** An entity that gives up its `spec.refresh` while healthy is from then on like any table. */
function hasRetired(status: Status, found: Intermediate | undefined): boolean {
  return (
    !!found?.entity &&
    found.entity.spec?.refresh === undefined &&
    status.removedAt !== null &&
    !isCause(status, false, status.removedAt)
  );
}

/**
 * Works out what each dashboard depends on, given the `dependsOn` and the tables of
 * those that the catalog lists. A dashboard that it no longer lists stays an upstream, and
 * keeps its own upstreams until it counts as gone, or for as long as it takes reports.
 */
export async function readLinks(
  { db, clock }: Context,
  getEntities: GetEntities,
  listing: Listing,
  unlisted: { id: number; entityRef: string }[],
): Promise<Links> {
  const { dependsOn: listed, joined, readers } = listing;
  const intermediates = await readIntermediates(db, getEntities, listed, {
    forgetOthers: unlisted.length === 0,
  });
  const statuses = await getStatuses(db, map(unlisted, 'id'));
  const kept = await getDependenciesOf(
    db,
    [...statuses.values()]
      .filter(status => status.kind === 'pushed' || !isGone(status, clock()))
      .map(status => status.dashboardId),
  );
  const named = await findDashboards(
    db,
    { id: map(kept, 'upstreamId') },
    'id',
    'entityRef',
  );
  const refs = new Map(named.map(each => [each.id, each.entityRef]));
  const keptOf = groupBy(kept, 'dashboardId');

  const dashboards = new Map(listed);
  for (const { id, entityRef } of unlisted) {
    const status = statuses.get(id);
    if (status && !hasRetired(status, intermediates.get(entityRef))) {
      dashboards.set(
        entityRef,
        (keptOf[id] ?? []).flatMap(each => refs.get(each.upstreamId) ?? []),
      );
    }
  }

  const others = new Map(
    [...intermediates].map(([ref, each]) => [ref, each.dependsOn]),
  );
  const links: Links = {
    upstreams: new Map(),
    missing: new Map(),
    unknown: new Map(),
    builds: await findBuilds(db, job => joined.has(job)),
    joined,
  };
  for (const [ref, reached] of nearestDependencies(dashboards, others)) {
    const among = (
      test: (found: Intermediate, entityRef: string) => boolean,
    ): MissingDependency[] =>
      reached
        .filter(
          each =>
            intermediates.has(each) && test(intermediates.get(each)!, each),
        )
        .map(entityRef => ({
          entityRef,
          direct: !!listed.get(ref)?.includes(entityRef),
        }));
    const isUnwatchedTable = (
      { dependsOn }: Intermediate,
      each: string,
    ): boolean =>
      each.startsWith('resource:') &&
      dependsOn.length === 0 &&
      !dashboards.has(each);
    links.upstreams.set(
      ref,
      union(reached, joined.get(ref)?.upstreams).filter(
        each => each !== ref && dashboards.has(each),
      ),
    );
    links.missing.set(
      ref,
      among(found => !found.entity),
    );
    if (listed.has(ref)) {
      links.unknown.set(
        ref,
        unknownReadsOf(
          joined.get(ref),
          readers.has(ref) ? among(isUnwatchedTable) : [],
        ),
      );
    }
  }
  followThroughReaders(links.upstreams, listing);
  return links;
}

/** Marks a dashboard with `after: upstream` as invalid if it could never run, or would never stop running. */
export function judgeFollowers(
  followers: Declaration[],
  upstreams: Upstreams,
): Declaration[] {
  const refs = followers.map(({ record }) => record.entityRef);
  const cycles = cyclesOf(new Map(refs.map(ref => [ref, upstreams.get(ref)!])));
  const path = 'spec.refresh.schedule.after';

  return followers.map((declaration, index) => {
    const direct = upstreams.get(refs[index])!;
    if (direct.length === 0) {
      const message =
        'Nothing in spec.dependsOn leads to a dashboard, table or job, so it would never run.';
      return withProblem(declaration, { path, message });
    }
    if (direct.some(ref => cycles.get(ref) === cycles.get(refs[index]))) {
      const message =
        'It is in a cycle of dashboards that each run after another. Give one of them a schedule.';
      return withProblem(declaration, { path, message });
    }
    return declaration;
  });
}

/** Puts each model below the job that builds it. A job that also reads the model is not put below the model. */
function withJobs(upstreams: Upstreams, { jobOf }: Builds): Upstreams {
  return new Map(
    [...upstreams].map(([ref, direct]) => {
      const job = jobOf.get(ref);
      return [
        ref,
        union(
          direct.filter(each => jobOf.get(each) !== ref),
          job ? [job] : [],
        ),
      ];
    }),
  );
}

/** Stores the links that have changed. */
export async function saveLinks(
  context: Context,
  { missing, unknown, builds, joined, ...links }: Links,
): Promise<void> {
  const { db } = context;
  const upstreams = withJobs(links.upstreams, builds);
  const storedUnknown = await findUnknownReads(db);
  const rows = await findDashboards(
    db,
    {},
    'id',
    'entityRef',
    'setAside',
    'project',
    'missingDependencies',
  );
  const ids = new Map(
    rows.filter(row => !row.setAside).map(row => [row.entityRef, row.id]),
  );
  const cycles = cyclesOf(upstreams);
  const stored = groupBy(await getAllDependencies(db), 'dashboardId');

  const changed = new Map<
    number,
    {
      wanted: Dependency[];
      missingDependencies: MissingDependency[];
      unknownReads: UnknownReads | null;
    }
  >();
  for (const { id: dashboardId, entityRef: ref, ...row } of rows) {
    const missingDependencies = row.setAside ? [] : (missing.get(ref) ?? []);
    const before = storedUnknown.get(dashboardId) ?? null;
    const unknownReads =
      unknown.has(ref) && !row.setAside ? unknown.get(ref)! : before;
    const wanted = (row.setAside ? [] : (upstreams.get(ref) ?? []))
      .filter(upstream => ids.has(upstream))
      .map(upstream => ({
        dashboardId,
        upstreamId: ids.get(upstream)!,
        cyclic: cycles.get(upstream) === cycles.get(ref),
        runs: !!(
          builds.projectsOf.get(upstream)?.includes(row.project!) ||
          joined.get(ref)?.runners?.includes(upstream)
        ),
      }));
    if (
      !isEqual(
        sortBy(wanted, 'upstreamId'),
        sortBy(stored[dashboardId], 'upstreamId'),
      ) ||
      !isEqual(missingDependencies, row.missingDependencies) ||
      !isEqual(unknownReads, before)
    ) {
      changed.set(dashboardId, { wanted, missingDependencies, unknownReads });
    }
  }

  const losesUpstream = (id: number): boolean =>
    differenceBy(stored[id], changed.get(id)!.wanted, 'upstreamId').some(
      link => !link.runs,
    );

  await reconcileAll(
    context,
    [...changed.keys()],
    'link',
    async ({ tx, now, get, record }, batch) => {
      // A run that read from a dropped upstream may be reported later.
      for (const id of batch.filter(losesUpstream)) {
        const last = await findLastUpstreamTrouble(tx, get(id), now);
        const facts = { unlinkedTroubleAt: Math.min(last, now) };
        record(id, { type: 'unlinked', facts });
      }
      for (const id of batch) {
        const { unknownReads } = changed.get(id)!;
        const linksBefore = stored[id] ?? [];
        record(id, { type: 'linked', facts: { unknownReads }, linksBefore });
      }
      await setDependencies(
        tx,
        batch,
        batch.flatMap(id => changed.get(id)!.wanted),
      );
      await updateDashboards(
        tx,
        batch.map(id => ({
          id,
          missingDependencies: changed.get(id)!.missingDependencies,
        })),
      );
      await requestReviews(tx, [...batch, ...(await dependantsOf(tx, batch))]);
    },
  );
  await reconcileAll(
    context,
    await selectFollowers(db).clearSelect().pluck('dashboard_id'),
    'update',
    updateFollowers,
  );
}
