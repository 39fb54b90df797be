import type { TroubledPart } from 'backstage-plugin-data-refresh-common';
import { compact, sortBy } from 'lodash';
import { isFromArtifact, isLeftOut, isSpelled } from '../formats/dbt/Selection';
import type { Endings, Mention } from './Endings';
import type { PartReport } from './Report';

/** Stands for all that a job does without naming it as a stream. */
const REST = { id: '', name: 'The rest of the job' };

/** What one run did, once it has ended or an attempt of it has failed. */
export interface Outcome {
  id: number;
  startedAt: number;
  endedAt: number;
  status: 'succeeded' | 'failed' | 'cancelled';
  /** It set out to do the whole job. */
  isWhole: boolean;
  /** It did the whole job and reached the end, so a stream that it lacks no longer exists. */
  listsAll: boolean;
  isIncrement: boolean;
  parts: PartReport[];
}

/** What the runs so far say of one part. */
interface Part {
  id: string;
  name: string;
  groups?: string[];
  isAside?: boolean;
  seenIn: Outcome;
  /** The last run in which it failed. */
  failedIn?: Outcome;
  /** `skipped`: a run failed without having built it. */
  fault?: 'failed' | 'skipped';
  faultIn: Outcome[];
  builtIn: Outcome[];
}

/** Pairs of an earlier run and a later run that overruled one of its results. */
type Overruled = [Outcome, Outcome][];

/** A part in trouble, with the run that last left it so. */
export type Troubled = TroubledPart & { run?: Outcome };

export interface Standing {
  /** The run that the oldest of the data is from. */
  served?: Outcome;
  /** The ids of all the runs that some of the data is from. */
  dataFrom: number[];
  faults: Required<Troubled>[];
  /** The parts that hold the data's age back, since later runs left them out. */
  late: Troubled[];
  /** The runs that all this rests on. */
  needed: Set<number>;
}

function mentionOf(id: string, run: Outcome, groups?: string[]): Mention {
  return { type: 'part', id, at: run.endedAt, groups };
}

function idOf({ id, name }: PartReport): string {
  return id ?? name;
}

/** A whole run that succeeds has done all that its parts needed, even those that it skipped. */
function isBuilt({ state, reused }: PartReport, run: Outcome): boolean {
  return (
    run.status !== 'cancelled' &&
    (state === 'succeeded' ||
      !!reused ||
      (run.isWhole && run.status === 'succeeded'))
  );
}

function mend(part: Part, run: Outcome, overruled: Overruled): void {
  part.faultIn.forEach(failed => overruled.push([failed, run]));
  Object.assign(part, { fault: undefined, faultIn: [], failedIn: undefined });
}

function note(
  part: Part,
  report: PartReport,
  run: Outcome,
  overruled: Overruled,
): void {
  const { name, groups, isAside, state, reused } = report;
  Object.assign(part, { name, groups, isAside, seenIn: run });
  if (state === 'succeeded') {
    mend(part, run, overruled);
  } else if (run.status === 'failed' && state === 'failed') {
    Object.assign(part, { fault: 'failed', failedIn: run });
    part.faultIn.push(run);
  } else if (run.status === 'failed' && !reused) {
    part.fault ??= 'skipped';
    part.faultIn.push(run);
  }
  if (isBuilt(report, run)) {
    part.builtIn.push(run);
  }
}

/** A run of the whole job decides the state of every ungrouped stream. Parts in groups have listings instead. */
function clearByWholeRun(
  parts: Map<string, Part>,
  run: Outcome,
  overruled: Overruled,
): void {
  for (const part of parts.values()) {
    if (part.groups) {
      continue;
    }
    if (part.seenIn !== run) {
      [...part.faultIn, ...part.builtIn].forEach(earlier =>
        overruled.push([earlier, run]),
      );
      parts.delete(part.id);
    } else if (part.fault === 'skipped' && run.status === 'succeeded') {
      mend(part, run, overruled);
    }
  }
}

/** The parts that still exist. Those that a listing shows to be gone are added to `endings`. */
function livingParts(
  runs: Outcome[],
  endings: Endings,
  overruled: Overruled,
): Part[] {
  for (const run of runs) {
    for (const report of run.parts) {
      endings.endIfUnlisted(mentionOf(idOf(report), run, report.groups));
    }
  }
  const parts = new Map<string, Part>();
  for (const run of runs) {
    for (const report of run.parts) {
      const id = idOf(report);
      if (endings.isEnded(mentionOf(id, run))) {
        continue;
      }
      // A stream that was known by its name alone is the same part.
      const known = parts.get(id) ?? parts.get(report.name);
      const part = known ?? {
        id,
        name: report.name,
        seenIn: run,
        faultIn: [],
        builtIn: [],
      };
      parts.delete(report.name);
      parts.set(id, Object.assign(part, { id }));
      note(part, report, run, overruled);
    }
    if (run.listsAll) {
      clearByWholeRun(parts, run, overruled);
    }
  }
  return [...parts.values()];
}

function isSound({ state, reused }: PartReport): boolean {
  return state === 'succeeded' || !!reused;
}

/** Whether the run failed, and none of its parts accounts for that. */
function failedAsSuch({ status, parts }: Outcome): boolean {
  return status === 'failed' && parts.every(isSound);
}

/** A run as it counts under the present `target.models`, whatever the list was when it was reported. */
function limitTo(wanted: string[], run: Outcome): Outcome {
  if (run.parts.length === 0) {
    return run;
  }
  const parts = run.parts.filter(part => !isLeftOut(part, wanted));
  // dbt gives a run no status but that of its parts.
  const ofParts = parts.every(isSound) ? 'succeeded' : 'failed';
  return {
    ...run,
    parts,
    status: run.parts.every(isFromArtifact) ? ofParts : run.status,
    isWhole:
      run.isWhole &&
      wanted.every(name => parts.some(part => isSpelled(part, name))),
  };
}

type Measured = Pick<Part, 'id' | 'name' | 'builtIn'>;

/** The parts whose age is the data's age. Seeds and snapshots count only if there is nothing else. */
function measuredParts(
  runs: Outcome[],
  parts: Part[],
  wanted: string[],
): Measured[] {
  if (wanted.length > 0) {
    return wanted.map(name => ({
      id: name,
      name,
      builtIn: runs.filter(run =>
        run.parts.some(part => isSpelled(part, name) && isBuilt(part, run)),
      ),
    }));
  }
  const main = parts.filter(part => !part.isAside);
  return main.length > 0 ? main : parts;
}

/** The ids of some runs, and of those without which they would be misread. */
function withOverruling(
  overruled: Overruled,
  runs: (Outcome | undefined)[],
): Set<number> {
  const ids = new Set(compact(runs).map(run => run.id));
  // The pairs are in the order of their later run, so one pass follows each chain.
  for (const [earlier, later] of overruled) {
    if (ids.has(earlier.id)) {
      ids.add(later.id);
    }
  }
  return ids;
}

/**
 * Works out a dashboard's state from its runs in another tool, given oldest
 * first. Each part's failure stands until that part succeeds, and the data is
 * as old as its oldest part. `wanted` is `target.models`.
 */
export function judgeRuns(
  reported: Outcome[],
  endings: Endings,
  wanted: string[] = [],
): Standing {
  const runs = reported.map(run => limitTo(wanted, run));
  const order = new Map(runs.map((run, index) => [run, index]));
  const place = (run?: Outcome): number => (run ? order.get(run)! : -1);
  const newest = (...some: (Outcome | undefined)[]): Outcome | undefined =>
    sortBy(compact(some), place).at(-1);
  const lastGood = (test: (run: Outcome) => boolean): Outcome | undefined =>
    runs.findLast(run => run.status === 'succeeded' && test(run));
  const unlessEnded = (run?: Outcome): Outcome | undefined =>
    run && !endings.isEnded(mentionOf(REST.id, run)) ? run : undefined;

  const overruled: Overruled = [];
  const parts = livingParts(runs, endings, overruled);
  // What a failed run built is new data only once the rest has been made up for.
  const failures = new Set(runs.filter(failedAsSuch));
  const unmended = new Set([
    ...parts.flatMap(part => part.faultIn),
    ...failures,
  ]);
  const lastBuild = ({ builtIn }: Measured): Outcome | undefined =>
    builtIn.findLast(run => !unmended.has(run));

  const whole = lastGood(run => run.isWhole);
  const measured = measuredParts(runs, parts, wanted);
  const ages: Troubled[] = measured
    // A new part has no age yet, unless it must make up for a run that failed as such.
    .filter(
      part =>
        lastBuild(part) ||
        wanted.length > 0 ||
        part.builtIn.some(run => failures.has(run)),
    )
    .map(part => ({
      id: part.id,
      name: part.name,
      state: 'late',
      run: lastBuild(part),
    }));
  // After a whole run that named no streams, no set of streams is known to be all of them.
  const lastWhole = runs.findLast(
    run => run.isWhole && run.status !== 'cancelled',
  );
  if (
    unlessEnded(lastWhole)?.parts.length === 0 &&
    !parts.some(part => part.groups)
  ) {
    ages.push({ ...REST, state: 'late', run: whole });
  }

  const withParts = lastGood(run => run.parts.length > 0);
  const byAge = sortBy(ages, ({ run }) => place(run));
  const oldest = byAge.length > 0 ? byAge[0].run : withParts;
  const refreshed = newest(whole, oldest);
  const increment = lastGood(run => run.isIncrement);
  const served = newest(refreshed, increment);
  const isLeftBehind = place(byAge.at(-1)?.run) > place(served);

  const failed = unlessEnded([...failures].at(-1));
  const faults: Standing['faults'] = parts.flatMap(
    ({ id, name, fault, faultIn }) =>
      fault ? [{ id, name, state: fault, run: faultIn.at(-1)! }] : [],
  );
  if (failed && place(failed) > place(refreshed)) {
    faults.push({ ...REST, state: 'failed', run: failed });
  }

  return {
    served,
    dataFrom: compact([served, ...ages.map(({ run }) => run)])
      .filter(run => place(run) >= place(served))
      .map(run => run.id),
    faults: sortBy(faults, 'state', 'name', 'id'),
    late: sortBy(
      byAge.filter(({ run }) => isLeftBehind && place(run) <= place(served)),
      'name',
    ),
    needed: withOverruling(overruled, [
      whole,
      lastWhole,
      withParts,
      increment,
      failed,
      runs.findLast(run => run.listsAll),
      ...parts.flatMap(part => [
        part.seenIn,
        part.failedIn,
        part.faultIn.at(-1),
      ]),
      ...[...parts, ...measured].flatMap(part => [
        part.builtIn.findLast(run => !failures.has(run)),
        lastBuild(part) ?? part.builtIn.findLast(run => failures.has(run)),
      ]),
    ]),
  };
}

/** Ending this ends a part's failures so far, and its hold on the data's age. */
export function mentionOfPart({ id, run }: Troubled): Mention {
  return mentionOf(id, run!);
}

export function isRest({ id }: TroubledPart): boolean {
  return id === REST.id;
}
