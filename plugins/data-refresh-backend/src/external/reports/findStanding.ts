import { compact, map } from 'lodash';
import type { Knex } from 'knex';
import { hasCome } from '../../platform/time';
import { findDecidingRuns } from '../../refresh/runs/outsideRuns';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import { NAMED_PARTS } from '../../verdict/status/sentences';
import type { Status, WorstParts } from '../../verdict/status/Status';
import type { Endings } from './Endings';
import { isRest, judgeRuns, type Standing, type Troubled } from './judgeRuns';
import { toOutcome } from './toRunFields';

/** How far back runs are read again, when one comes late or is corrected. */
const REREAD = 100;

export function wantedModels({ target }: DashboardRecord): string[] {
  return (target?.models as string[] | undefined) ?? [];
}

/**
 * Judges a dashboard's parts. A run that only adds to the end of the history
 * needs just the runs that decided before; any other change is `revised`.
 */
export async function findStanding(
  db: Knex,
  { dashboard, status }: { dashboard: DashboardRecord; status: Status },
  endings: Endings,
  {
    changed = [],
    revised = false,
  }: { changed?: number[]; revised?: boolean } = {},
): Promise<Standing & { runs: RunRecord[] }> {
  const runs = await findDecidingRuns(
    db,
    status,
    changed,
    revised ? REREAD : 0,
  );
  const outcomes = compact(runs.map(toOutcome));
  const wanted = wantedModels(dashboard);
  const standing = judgeRuns(outcomes, endings, wanted);
  if (wanted.length > 0) {
    // An edit of the list can take in any other model, so their runs are kept too.
    judgeRuns(outcomes, endings).needed.forEach(id => standing.needed.add(id));
  }
  return { ...standing, runs };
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
  listed: { dashboard: DashboardRecord; status: Status },
  endings: Endings,
  now: number,
): Promise<Troubled[]> {
  const { faults, late } = await findStanding(db, listed, endings);
  const isStale = hasCome(listed.status.staleAt, now);
  return faults.length === 0 &&
    isStale &&
    !wantedModels(listed.dashboard).length
    ? late.filter(part => part.run)
    : faults;
}
