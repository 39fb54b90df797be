import { compact, map } from 'lodash';
import type { Knex } from 'knex';
import { hasCome } from '../../platform/time';
import { findOutsideRuns, oldestFirst } from '../../refresh/runs/outsideRuns';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import { NAMED_PARTS } from '../../verdict/status/sentences';
import type { Status, WorstParts } from '../../verdict/status/Status';
import { Endings } from './Endings';
import { isRest, judgeRuns, type Standing, type Troubled } from './judgeRuns';
import { toOutcome } from './toRunFields';

export function wantedModels({ target }: DashboardRecord): string[] {
  return (target?.models as string[] | undefined) ?? [];
}

/** Judges a dashboard's parts by some of its runs, given oldest first. */
export function standingOf(
  dashboard: DashboardRecord,
  runs: RunRecord[],
  endings: Endings,
): Standing {
  const outcomes = compact(runs.map(toOutcome));
  const wanted = wantedModels(dashboard);
  const standing = judgeRuns(outcomes, endings, wanted);
  if (wanted.length > 0) {
    // An edit of the list can take in any other model, so their runs are kept too.
    judgeRuns(outcomes, endings).needed.forEach(id => standing.needed.add(id));
  }
  return standing;
}

/** The parts that a reason names: those that failed, or else were skipped, or else are late. */
export function worstPartsOf({ faults, late }: Standing): WorstParts | null {
  const named = (faults.length > 0 ? faults : late).filter(
    part => !isRest(part),
  );
  if (named.length === 0) {
    return null;
  }
  const [{ state }] = named;
  const names = map(
    named.filter(part => part.state === state),
    'name',
  );
  return { state, names: names.slice(0, NAMED_PARTS), count: names.length };
}

/** The parts that an owner can dismiss. A model of `target.models` stays wanted until it is taken out there. */
export async function findTroubledParts(
  db: Knex,
  { dashboard, status }: { dashboard: DashboardRecord; status: Status },
  now: number,
): Promise<Troubled[]> {
  const [endings] = (await Endings.load(db, [status], now)).values();
  const runs = await findOutsideRuns(db, status, { decides: true });
  const { faults, late } = standingOf(dashboard, oldestFirst(runs), endings);
  return faults.length === 0 &&
    hasCome(status.staleAt, now) &&
    wantedModels(dashboard).length === 0
    ? late.filter(part => part.run)
    : faults;
}
