import {
  durationToMillis,
  type Check,
} from 'backstage-plugin-data-refresh-common/internal';
import { isEqual, pick } from 'lodash';
import { hashOf } from '../../platform/hashOf';
import type { Status } from '../../verdict/status/Status';
import {
  checksTable,
  isOnData,
  queueOf,
  TABLE_POSITION,
  unjudged,
  type CheckRecord,
  type Judgement,
} from './CheckRecord';
import { isBad, stateOf } from './checkState';
import { awaited, ifBad } from './transitions';

function hasSameName(a: CheckRecord, b: CheckRecord): boolean {
  return a.name === b.name;
}

/** Whether two checks ask the same of the same data, whatever they are called. */
function asksTheSame(a: CheckRecord, b: CheckRecord): boolean {
  const question = (check: CheckRecord): unknown => [
    JSON.stringify(pick(check.definition, 'rule', 'dataset', 'table', 'where')),
    queueOf(check),
  ];
  return isEqual(question(a), question(b));
}

/**
 * The earlier checks that a check may continue, the most likely first. A check
 * that is renamed and edited at once looks like a new one, so a new check
 * continues any that has gone.
 */
function predecessorsOf(
  check: CheckRecord,
  before: CheckRecord[],
  after: CheckRecord[],
): CheckRecord[] {
  const gone = before.filter(old => !after.some(it => hasSameName(old, it)));
  const known = [
    ...before.filter(old => hasSameName(old, check)),
    ...gone.filter(old => asksTheSame(old, check)),
  ];
  return known.length > 0
    ? known
    : gone.filter(
        old =>
          old.severity === check.severity &&
          !after.some(it => asksTheSame(old, it)),
      );
}

/** An earlier check's failure. Its evidence stays only with the same check in the same file. */
function failureFrom(old: CheckRecord, check: CheckRecord): Judgement {
  const same = asksTheSame(old, check);
  const known = same || hasSameName(old, check);
  const { result } = old;
  const message = known
    ? 'It did not pass before it was edited or moved.'
    : 'It takes the place of a check that did not pass.';
  const failed = known && (old.state === 'failed' || old.maxAge !== null);
  const bare: Judgement = {
    ...(failed ? { state: 'failed', message } : unjudged(check.name, message)),
    sql: [],
    origins: [],
  };
  const failure = ifBad(result);
  const keepsEvidence = known && old.location === check.location && failure;
  return {
    ...(keepsEvidence
      ? failure
      : { ...bare, servedFailure: failure?.servedFailure && bare }),
    outdated: true,
    unpublished: isOnData(check) && failure?.unpublished,
    baselines: same ? result?.baselines : undefined,
  };
}

/** A new or edited check, with what it takes over from the checks before it. */
function continuing(
  check: CheckRecord,
  predecessors: CheckRecord[],
  status: Status,
  now: number,
): CheckRecord {
  const unchanged = predecessors.find(
    old => asksTheSame(old, check) && old.location === check.location,
  );
  const continued = {
    ...check,
    ...pick(unchanged, 'state', 'result', 'checkedAt', 'history', 'expiresAt'),
  };
  const failed = predecessors.find(old => isBad(stateOf(old, status, now)));
  if (!failed) {
    return continued;
  }
  const result = failureFrom(failed, check);
  return {
    ...continued,
    state: result.state,
    result,
    checkedAt: failed.checkedAt,
  };
}

/** A dashboard's checks as they are declared now. An edit ends no failure: the edited check has to pass. */
export function redeclare(
  before: CheckRecord[],
  definitions: Check[],
  declarer: Pick<CheckRecord, 'dashboardId' | 'ownSource' | 'location'>,
  status: Status,
  now: number,
): CheckRecord[] {
  const after = definitions.map((definition, position) => {
    const { name, severity, rule } = definition;
    return checksTable.create({
      ...declarer,
      name,
      position: position + (rule.kind === 'table' ? TABLE_POSITION : 0),
      hash: hashOf([definition, declarer]),
      definition,
      severity,
      maxAge: rule.kind === 'maxAge' ? durationToMillis(rule.within) : null,
      state: 'pending',
      history: [],
    });
  });
  // Until a run has got as far as checking, the checks wait for the first that does.
  const hasRun =
    status.servedRunId !== null || before.some(old => old.checkedAt !== null);

  return after.map(check => {
    const stored = before.find(old => old.hash === check.hash);
    if (stored || check.maxAge !== null) {
      return { ...(stored ?? check), position: check.position };
    }
    const predecessors = predecessorsOf(check, before, after);
    const edited = continuing(check, predecessors, status, now);
    return hasRun || check.definition.schedule || isBad(edited.state)
      ? awaited(edited, now)
      : edited;
  });
}
