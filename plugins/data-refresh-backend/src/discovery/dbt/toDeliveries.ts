import { compact, map, max, maxBy, min } from 'lodash';
import { freshnessName, testName } from '../../external/formats/dbt/listings';
import { parseNodeId } from '../../external/formats/dbt/parseArtifact';
import type {
  Delivery,
  Report,
  ReportedRun,
} from '../../external/reports/Report';
import { freshnessOf, type NodeResult } from './Build';
import { subjectsOf, type Outline, type OutlineNode } from './Outline';

/** The group of all of a node's checks, which the manifest lists. */
const GROUP = 'dbt manifest';

/** A subject's newest result of each outcome. */
type Results = Partial<Record<NodeResult['outcome'], NodeResult>>;

type Run = NonNullable<NodeResult['run']>;

/** What a node means for those that read it. */
interface Passed {
  /** The file of the last failure, here or above, that an entity shows. */
  shownFailureAt: number;
  /** The same, for a node that is left out of the catalog. */
  hiddenFailureAt: number;
  /** Since when the table has held rows that fail a test, or rows made from such rows. */
  badSince: number;
  /** The last good run, here or above an ephemeral model. */
  built?: Run;
}

interface ProjectFacts {
  resultsOf(subject: string): Results;
  listedAt: number;
  leftOut: ReadonlySet<string>;
  /** The files with a failure of something that the manifest lacks. */
  unlistedFailures: ReadonlySet<number>;
}

export type NodeDelivery = Required<Omit<Delivery, 'dashboard'>>;

function newestOf(
  ...results: (NodeResult | undefined)[]
): NodeResult | undefined {
  return maxBy(compact(results), 'at');
}

/** A skip ends no failure, and of two results at one time the bad one counts. */
function standingOf({ good, bad, skipped }: Results): NodeResult | undefined {
  const judged = newestOf(bad, good);
  return judged?.outcome === 'bad' ? judged : newestOf(judged, skipped);
}

/** dbt starts a node only after those that it reads, whatever its clocks say. */
function after(parents: Passed[], run: Run): Run {
  const ends = parents.map(({ built }) =>
    built?.id === run.id ? built.finishedAt : 0,
  );
  const startedAt = max([run.startedAt, ...ends])!;
  return { ...run, startedAt, finishedAt: Math.max(run.finishedAt, startedAt) };
}

function toRun(
  name: string,
  { rows, warning, ...run }: Run,
  status: ReportedRun['status'],
  stream?: Partial<NonNullable<ReportedRun['streams']>[number]>,
): ReportedRun {
  return {
    ...run,
    status,
    warnings: warning ? [warning] : undefined,
    streams: [{ name, state: status as 'failed', rows, ...stream }],
  };
}

/**
 * Why a table was skipped. After a failure that an entity shows, the trouble is
 * upstream's. `--fail-fast` also skips what is well. Otherwise nothing else
 * would tell anyone, so the skip is a failure of its own.
 */
function causeOfSkip(
  { at, amidFailure }: NodeResult,
  {
    shownFailureAt,
    hiddenFailureAt,
  }: Pick<Passed, 'shownFailureAt' | 'hiddenFailureAt'>,
): 'upstream' | 'unrelated' | 'own' {
  if (shownFailureAt >= at) {
    return 'upstream';
  }
  return amidFailure && hiddenFailureAt < at ? 'unrelated' : 'own';
}

function judgeNode(
  node: OutlineNode,
  parents: Passed[],
  { resultsOf, listedAt, leftOut, unlistedFailures }: ProjectFacts,
): { delivery: NodeDelivery; passed: Passed } {
  const { id, tests, isLive, hasFreshnessRule } = node;
  const { name } = parseNodeId(id);
  const isLeftOut = leftOut.has(id);
  const own = resultsOf(id);
  const freshness = hasFreshnessRule ? resultsOf(freshnessOf(id)) : {};
  const checks = [...tests.map(resultsOf), freshness];
  const standing = compact(checks.map(standingOf));
  const checkFailedAt = max(checks.map(({ bad }) => bad?.at)) ?? 0;
  const above = {
    shownFailureAt: max([
      checkFailedAt,
      ...parents.map(each => each.shownFailureAt),
    ])!,
    hiddenFailureAt: max(parents.map(each => each.hiddenFailureAt)) ?? 0,
  };

  const built = own.good && after(parents, own.good.run!);
  const since = (result?: NodeResult): Run | undefined =>
    result && result.run!.finishedAt >= (own.good?.run!.finishedAt ?? 0)
      ? result.run
      : undefined;
  const [failed, reused] = [since(own.bad), since(own.reused)];
  // A view that was skipped still shows what it reads.
  const skipped = isLive ? undefined : since(own.skipped);
  const cause =
    skipped &&
    (unlistedFailures.has(own.skipped!.at)
      ? 'upstream'
      : causeOfSkip(own.skipped!, above));
  const measured = freshness.good?.run;
  const runs = compact([
    built && toRun(name, built, 'succeeded'),
    measured && { ...measured, status: 'succeeded' as const },
    failed && { ...toRun(name, failed, 'failed'), url: own.bad!.url },
    reused &&
      toRun(name, reused, 'succeeded', { state: 'cancelled', reused: true }),
    skipped && {
      ...toRun(name, skipped, cause === 'own' ? 'failed' : 'cancelled', {
        state: 'cancelled',
      }),
      skipped: cause === 'upstream' || undefined,
    },
  ]);

  const badAbove = min(parents.map(each => each.badSince)) ?? Infinity;
  const readBadRows = !isLive && !!built && built.startedAt >= badAbove;
  const failing = standing.filter(({ outcome }) => outcome === 'bad');
  const dataAt = built?.finishedAt ?? freshness.good?.loadedAt;
  const failedAt = max([
    checkFailedAt,
    own.bad?.at,
    cause === 'own' ? own.skipped!.at : 0,
  ])!;
  const kept = [
    ...tests.map(testName),
    ...(hasFreshnessRule ? [freshnessName(id)] : []),
  ];
  // A model that has since been made ephemeral has no build left that could succeed.
  const isBuildGone =
    failed && isLive && !node.relation && failed.finishedAt < node.parsedAt;
  const reports: Report[] = [
    ...runs.map(run => ({ run, at: run.finishedAt })),
    ...standing.map(({ check, at, url }) => ({
      at,
      checks: [{ ...check!, groups: [GROUP], url }],
    })),
  ];
  return {
    delivery: {
      reports: [
        ...reports,
        {
          listings: [{ group: GROUP, at: listedAt, kept }],
          ended: isBuildGone
            ? [{ type: 'part', id: name, at: failed.finishedAt }]
            : undefined,
        },
      ],
      build: {
        soundSince: Math.max(
          dataAt ?? 0,
          checkFailedAt,
          isBuildGone ? node.parsedAt : 0,
        ),
        rewiredAt: node.parsedAt,
        readBadRows,
        holdsNoData: !!isLive || id.startsWith('source.'),
      },
    },
    passed: {
      shownFailureAt: max([
        ...parents.map(each => each.shownFailureAt),
        isLeftOut ? 0 : failedAt,
      ])!,
      hiddenFailureAt: Math.max(
        above.hiddenFailureAt,
        isLeftOut ? failedAt : 0,
      ),
      badSince: min([
        isLive ? badAbove : Infinity,
        readBadRows ? built.finishedAt : Infinity,
        ...failing.map(({ at }) => built?.finishedAt ?? at),
      ])!,
      built:
        built ?? maxBy(compact(parents.map(each => each.built)), 'finishedAt'),
    },
  };
}

/** What each node's entity is to hear, upstream first. `leftOut` are the nodes that have none. */
export function toDeliveries(
  outline: Outline,
  results: NodeResult[],
  leftOut: ReadonlySet<string>,
): Map<string, NodeDelivery> {
  const bySubject = new Map<string, Results>();
  for (const result of results) {
    const { subject, outcome } = result;
    bySubject.set(subject, { ...bySubject.get(subject), [outcome]: result });
  }
  const resultsOf = (subject: string): Results => bySubject.get(subject) ?? {};

  // A test that the manifest does not have yet may be above any skip of its command.
  const listed = subjectsOf(outline);
  const unlisted = results.filter(
    ({ subject, outcome }) => outcome === 'bad' && !listed.has(subject),
  );
  const project = {
    resultsOf,
    listedAt: outline.at,
    leftOut,
    unlistedFailures: new Set(map(unlisted, 'at')),
  };

  const passedOn = new Map<string, Passed>();
  const deliveries = new Map<string, NodeDelivery>();
  for (const node of outline.nodes) {
    const parents = compact(node.reads.map(id => passedOn.get(id)));
    const { delivery, passed } = judgeNode(node, parents, project);
    passedOn.set(node.id, passed);
    deliveries.set(node.id, delivery);
  }
  return deliveries;
}
