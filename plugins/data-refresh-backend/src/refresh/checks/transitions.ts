import {
  durationToMillis,
  nextSlot,
  type Check,
} from 'backstage-plugin-data-refresh-common';
import { hashOf } from '../../platform/hashOf';
import { finite, toIso } from '../../platform/time';
import { staleDeadline } from '../../verdict/status/deadlines';
import type { CheckRecord, Judgement } from './CheckRecord';

const HISTORY_LENGTH = 30;

function expiry(
  { schedule }: Pick<Check, 'schedule'>,
  checkedAt: number,
): number | null {
  return schedule ? finite(staleDeadline(schedule, null, checkedAt)) : null;
}

interface Declarer {
  dashboardId: number;
  ownSource: string;
  location: string;
  /** Whether any run has got as far as checking. If not, the first one will. */
  hasRun: boolean;
}

/** A check as it is declared now. It keeps its result unless it has been edited. */
export function declared(
  definition: Check,
  position: number,
  { hasRun, ...declarer }: Declarer,
  before: CheckRecord | undefined,
  now: number,
): CheckRecord {
  // With the location in it, a file that takes over a ref inherits no evidence.
  const hash = hashOf([definition, declarer]);
  if (before?.hash === hash) {
    return { ...before, position };
  }
  const { name, severity, rule, schedule } = definition;
  const maxAge = rule.kind === 'maxAge' ? durationToMillis(rule.within) : null;
  return {
    ...declarer,
    name,
    position,
    hash,
    definition,
    severity,
    maxAge,
    dueAt: maxAge === null && (hasRun || schedule) ? now : null,
    expiresAt: expiry(definition, now),
    state: 'pending',
    checkedAt: null,
    revision: 0,
    result: null,
    history: [],
  };
}

export function historyWith(
  history: CheckRecord['history'],
  { state, evidence }: Judgement,
  checkedAt: number,
): CheckRecord['history'] {
  const entry = {
    state,
    checkedAt: toIso(checkedAt),
    totalRows: evidence?.totalRows ?? null,
  };
  return [...history, entry].slice(-HISTORY_LENGTH);
}

/** A check with a new result. `asRun` is how it stood when it was picked to run. */
export function judged(
  check: CheckRecord,
  asRun: CheckRecord,
  result: Judgement,
  now: number,
): CheckRecord {
  const { schedule = 'manual' } = check.definition;
  const askedAgain = check.dueAt !== asRun.dueAt;
  return {
    ...check,
    state: result.state,
    revision: check.revision + 1,
    result,
    checkedAt: now,
    history: historyWith(check.history, result, now),
    expiresAt: expiry(check.definition, now),
    dueAt: askedAgain
      ? check.dueAt
      : finite(nextSlot(schedule, now, check.dueAt ?? now)),
  };
}

/** A check whose result is about data that is no longer served. */
export function outdated(check: CheckRecord, now: number): CheckRecord {
  return {
    ...check,
    state: 'pending',
    revision: check.revision + 1,
    result: null,
    checkedAt: null,
    dueAt: now,
  };
}
