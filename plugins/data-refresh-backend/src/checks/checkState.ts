import type {
  CheckState,
  CheckTally,
} from 'backstage-plugin-data-refresh-common';
import { ageDeadline } from '../status/deadlines';
import type { Status } from '../status/Status';
import type { StatusEvent } from '../status/StatusEvent';
import { finite, hasCome } from '../time';
import type { CheckFacts } from './CheckRecord';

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
  checks: CheckFacts[],
  status: Status,
  now: number,
): CheckTally {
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

function earliest(times: (number | null)[]): number | null {
  return finite(Math.min(...times.map(time => time ?? Infinity)));
}

/** What all of a dashboard's checks mean for its status. */
export function checksEvent(checks: CheckFacts[]): StatusEvent {
  const decisive = checks.filter(check => check.severity === 'error');
  return {
    type: 'checks',
    facts: {
      maxAge: earliest(decisive.map(check => check.maxAge)),
      // A result already in holds on any replica's clock.
      checksFailAt: earliest(
        decisive.map(check => (isBad(check.state) ? 0 : check.expiresAt)),
      ),
      checksDueAt: earliest(checks.map(check => check.dueAt)),
    },
  };
}
