import type {
  CheckState,
  CheckTally,
} from 'backstage-plugin-data-refresh-common/internal';
import { inRange } from 'lodash';
import { earliest, hasCome } from '../../platform/time';
import { ageDeadline } from '../../verdict/status/deadlines';
import type { Status } from '../../verdict/status/Status';
import type { StatusEvent } from '../../verdict/status/StatusEvent';
import {
  REPORTED_POSITION,
  TABLE_POSITION,
  unjudged,
  type CheckFacts,
  type CheckRecord,
} from './CheckRecord';

export function isBad(state: CheckState): boolean {
  return state === 'failed' || state === 'error';
}

/** A check's state at `now`. Age alone can change it, with nothing having run. */
export function stateOf(
  check: CheckFacts,
  status: Status,
  now: number,
): CheckState {
  if (check.maxAge === null) {
    return hasCome(check.expiresAt, now) ? 'error' : check.state;
  }
  if (ageDeadline(status, check.maxAge) <= now) {
    return 'failed';
  }
  return status.lastSuccessAt === null ? 'pending' : 'passed';
}

export function tallyChecks(
  all: CheckFacts[],
  status: Status,
  now: number,
): CheckTally {
  // An automatic check counts only while it has found something.
  const checks = all.filter(
    check =>
      !inRange(check.position, TABLE_POSITION, REPORTED_POSITION) ||
      isBad(stateOf(check, status, now)),
  );
  const inState = (test: (state: CheckState) => boolean): CheckFacts[] =>
    checks.filter(check => test(stateOf(check, status, now)));
  const badOf = (severity: CheckFacts['severity']): string[] =>
    inState(isBad).flatMap(check =>
      check.severity === severity ? check.name : [],
    );
  return {
    total: checks.length,
    passed: inState(state => state === 'passed').length,
    pending: inState(state => state === 'pending').length,
    failed: badOf('error'),
    warned: badOf('warn'),
  };
}

/** What all of a dashboard's checks mean for its status. */
export function checksEvent(checks: CheckRecord[]): StatusEvent {
  const decisive = checks.filter(check => check.severity === 'error');
  return {
    type: 'checks',
    facts: {
      maxAge: earliest(decisive.map(check => check.maxAge)),
      // Zero, so that a failure holds whatever a replica's clock says.
      checksPassUntil: earliest(
        decisive.map(check => (isBad(check.state) ? 0 : check.expiresAt)),
      ),

      checksDueAt: earliest(checks.map(check => check.dueAt)),
    },
  };
}

/** What a check has to say in a state that `stateOf` gave. */
export function messageOf(
  check: CheckRecord,
  state: CheckState,
  now: number,
): string {
  const { rule } = check.definition;
  if (rule.kind === 'maxAge') {
    return state === 'pending'
      ? 'No run has succeeded yet.'
      : `${state === 'passed' ? 'A' : 'No'} run has succeeded within ${rule.within}.`;
  }
  if (hasCome(check.expiresAt, now)) {
    return unjudged(check.name, 'It is overdue to run.').message;
  }
  const { message = 'It has not run yet.', outdated } = check.result ?? {};
  return outdated ? `${message} That stands until it passes.` : message;
}
