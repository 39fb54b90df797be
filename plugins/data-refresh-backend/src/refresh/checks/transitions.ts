import { nextSlot } from 'backstage-plugin-data-refresh-common/internal';
import {
  earliest,
  finite,
  hasCome,
  HOUR,
  MINUTE,
  toIso,
} from '../../platform/time';
import { staleDeadline } from '../../verdict/status/deadlines';
import {
  isOnData,
  needsHistory,
  type CheckRecord,
  type Judgement,
} from './CheckRecord';
import { isBad } from './checkState';

const HISTORY_LENGTH = 30;
/** How long a check may wait to be judged before it is an error. */
const MAX_WAIT = HOUR;
const RETRY_AFTER = 15 * MINUTE;
/** The manifest that shows a model to have been edited may follow the results of its build. */
const MANIFEST_WAIT = MINUTE / 2;

/** What became of the data that a check looked at. `served` data was published earlier. */
export type Fate = 'published' | 'unpublished' | 'served';

function expiry({ definition }: CheckRecord, checkedAt: number): number | null {
  const { schedule } = definition;
  return schedule ? finite(staleDeadline(schedule, null, checkedAt)) : null;
}

/** A check that has to be judged, since it or what it reads has changed. */
export function awaited(check: CheckRecord, now: number): CheckRecord {
  return {
    ...check,
    dueAt: now,
    expiresAt: earliest([check.expiresAt, expiry(check, now), now + MAX_WAIT]),
  };
}

/** A check after a run that did not judge it. */
export function afterRun(check: CheckRecord, now: number): CheckRecord {
  const delay = check.definition.project ? MANIFEST_WAIT : 0;
  return { ...awaited(check, now), dueAt: now + delay };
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

export function ifBad(
  result: Judgement | null | undefined,
): Judgement | undefined {
  return result && isBad(result.state) ? result : undefined;
}

function servedFailureOf({ result }: CheckRecord): Judgement | undefined {
  return result?.unpublished ? result.servedFailure : ifBad(result);
}

/** A failure as it stands for data that the check has not judged. */
function forNewData(failure: Judgement): Judgement {
  return {
    ...failure,
    outdated: true,
    unpublished: false,
    servedFailure: undefined,
  };
}

/**
 * The earlier failure that a finding does not end, if there is one. Only a
 * pass ends a failure, and only a pass on the same data or on what replaces it.
 */
function standingFailure(
  check: CheckRecord,
  found: Judgement,
  fate: Fate,
): Judgement | undefined {
  const failure = ifBad(check.result);
  const served = servedFailureOf(check);
  if (fate === 'served' && failure?.unpublished) {
    const servedFailure =
      found.state === 'passed' ? undefined : (ifBad(found) ?? served);
    return { ...failure, servedFailure };
  }
  if (fate === 'unpublished' && found.state === 'passed') {
    return served;
  }
  // A check that now only lacks history has run, so its earlier error is over.
  const mended = failure?.state === 'error' && needsHistory(check);
  if (!failure || found.state !== 'pending' || mended) {
    return undefined;
  }
  return fate === 'unpublished' ? failure : forNewData(failure);
}

function withResult(
  check: CheckRecord,
  found: Judgement,
  fate: Fate,
  now: number,
): CheckRecord {
  const standing = standingFailure(check, found, fate);
  const unpublished = fate === 'unpublished';
  const result = standing ?? {
    ...found,
    unpublished,
    servedFailure: unpublished ? servedFailureOf(check) : undefined,
  };
  return {
    ...check,
    state: result.state,
    result: {
      ...result,
      baselines: found.baselines ?? check.result?.baselines,
      chart: found.chart ?? check.result?.chart,
      look: found.look ?? check.result?.look,
    },
    ...(!standing && {
      checkedAt: now,
      history: historyWith(check.history, found, now),
    }),
  };
}

/** A check that has run. `asRun` is how it stood when it was picked to run. */
export function judged(
  check: CheckRecord,
  asRun: CheckRecord,
  found: Judgement,
  fate: Fate,
  now: number,
): CheckRecord {
  const { schedule = 'manual' } = check.definition;
  const result = {
    // What a source holds now is all that there is to judge of it.
    ...withResult(check, found, isOnData(check) ? fate : 'published', now),
    revision: check.revision + 1,
    expiresAt: expiry(check, now),
    dueAt: earliest([
      nextSlot(schedule, now, check.dueAt ?? now),
      found.transient ? now + RETRY_AFTER : null,
    ]),
  };
  const askedAgain = check.dueAt !== asRun.dueAt && hasCome(check.dueAt, now);
  return askedAgain ? awaited(result, now) : result;
}

/** A check whose result is about data that is no longer served. Only a failure carries over. */
export function outdated(check: CheckRecord, now: number): CheckRecord {
  const failure = ifBad(check.result);
  return awaited(
    {
      ...check,
      revision: check.revision + 1,
      ...(failure
        ? { result: forNewData(failure) }
        : { state: 'pending', result: null, checkedAt: null }),
    },
    now,
  );
}
