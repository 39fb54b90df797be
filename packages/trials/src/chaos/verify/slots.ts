import { countBy, difference, groupBy } from 'lodash';
import type { Dashboard, Evidence, Query, Run } from '../Evidence';
import { isWithin, refreshesOf, timeOf, type Finding } from './Finding';

/** Each of three replicas may end a sweep that began before a slot, and have one fail. */
const SWEEPS_THAT_MAY_MISS = 6;

/** Runs that neither a slot of their own, a failure nor a person accounts for. */
function uncalledFor({ slots }: Dashboard, runs: Run[]): string[] {
  const unused = new Set<number | null>(slots);
  return runs.flatMap((run, index) => {
    const previous: Run | undefined = runs[index - 1];
    if (previous && (previous.finishedAt ?? Infinity) > run.queuedAt) {
      return `Run ${run.id} was queued while run ${previous.id} was in flight`;
    }
    const calledFor =
      run.trigger === 'retry'
        ? previous?.status === 'failed'
        : run.trigger !== 'scheduled' || unused.delete(run.slotAt);
    return calledFor
      ? []
      : `Run ${run.id} has neither a slot of its own nor a failure to retry`;
  });
}

/** Pairs each query that the source saw with a run of its own. */
function unpaired(queries: Query[], runs: Run[]): string[] {
  const unused = new Set(runs);
  const extra = queries.filter(({ at }) => {
    const left = [...unused];
    // A replica that wakes may still start the query of a run that it has lost.
    const run =
      left.find(each => isWithin(at, each.startedAt, each.finishedAt)) ??
      left.find(
        each => each.failure === 'lost' && isWithin(at, each.startedAt, null),
      );
    return !(run && unused.delete(run));
  });
  return [
    ...extra.map(
      ({ dashboard, at }) =>
        `The source saw a query of ${dashboard} at ${timeOf(at)} that no run accounts for`,
    ),
    ...[...unused]
      .filter(run => run.status === 'succeeded')
      .map(run => `Run ${run.id} succeeded unseen by the source`),
  ];
}

/** A replica that stops in good order puts its runs back in the queue, and each then starts again. */
function withoutHandedBack({
  queries,
  upgrade,
}: Pick<Evidence, 'queries' | 'upgrade'>): Query[] {
  const givenUp = upgrade?.runs
    .filter(run => run.status === 'queued' && run.purpose === 'refresh')
    .flatMap(
      run =>
        queries.find(
          ({ dashboard, at }) =>
            dashboard === run.dashboard &&
            isWithin(at, run.queuedAt, upgrade.at),
        ) ?? [],
    );
  return difference(queries, givenUp ?? []);
}

export function noSlotRanTwice(
  evidence: Pick<Evidence, 'dashboards' | 'runs' | 'queries' | 'upgrade'>,
): Finding {
  const queries = groupBy(withoutHandedBack(evidence), 'dashboard');
  return {
    violations: evidence.dashboards.flatMap(dashboard => {
      const runs = refreshesOf(evidence, dashboard.ref);
      return [
        ...uncalledFor(dashboard, runs),
        ...unpaired(queries[dashboard.ref] ?? [], runs),
      ];
    }),
    needs: {
      'scheduled runs': evidence.runs.filter(run => run.slotAt !== null).length,
      'queries seen by the source': evidence.queries.length,
    },
  };
}

function fateOf(
  slot: number,
  next: number | undefined,
  runs: Run[],
  { sweeps, standIns }: Pick<Evidence, 'sweeps' | 'standIns'>,
): string | undefined {
  if (runs.some(run => run.slotAt === slot)) {
    return 'with a run';
  }
  if (runs.some(run => isWithin(slot, run.queuedAt, run.finishedAt))) {
    return 'behind a run in flight';
  }
  const after = runs.findIndex(run => run.queuedAt > slot);
  if (
    runs[after]?.trigger === 'retry' &&
    runs[after - 1]?.status === 'failed'
  ) {
    return 'behind a retry';
  }
  // The plugin's word alone would excuse any dropped slot, so the sweeps must have stalled too.
  const stalled =
    next &&
    sweeps.filter(at => isWithin(at, slot, next)).length <=
      SWEEPS_THAT_MAY_MISS;
  const recorded = runs.some(
    run =>
      (run.slotAt ?? 0) > slot &&
      standIns.some(({ runId, since }) => runId === run.id && since <= slot),
  );
  return stalled && recorded ? 'overtaken by a later slot' : undefined;
}

export function everySlotIsAccountedFor(
  evidence: Pick<Evidence, 'dashboards' | 'runs' | 'sweeps' | 'standIns'>,
): Finding {
  const slots = evidence.dashboards.flatMap(({ ref, slots: times }) => {
    const runs = refreshesOf(evidence, ref);
    return times.map((at, index) => ({
      ref,
      at,
      fate: fateOf(at, times[index + 1], runs, evidence),
    }));
  });
  return {
    violations: slots
      .filter(({ fate }) => !fate)
      .map(
        ({ ref, at }) =>
          `Nothing explains why ${ref} did not run at ${timeOf(at)}`,
      ),
    needs: { slots: slots.length, 'sweeps seen': evidence.sweeps.length },
    notes: countBy(slots, ({ fate }) => fate ?? 'unexplained'),
  };
}

export function noRunIsLeftOpen({
  lastRuns: runs,
}: Pick<Evidence, 'lastRuns'>): Finding {
  return {
    violations: runs
      .filter(
        run =>
          ['queued', 'running'].includes(run.status) || run.finishedAt === null,
      )
      .map(run => `Run ${run.id} is ${run.status}, and has not finished`),
    needs: {
      runs: runs.length,
      lost: runs.filter(run => run.failure === 'lost').length,
    },
    notes: countBy(runs, run => run.failure ?? run.status),
  };
}
