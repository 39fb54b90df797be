import { isBad } from '../../../refresh/checks/checkState';
import type { ReportedCheck } from '../../reports/Report';
import { checkName } from '../names';
import { withoutUnknowns } from '../fields';
import { freshnessName, groupsOf, testName, type Scope } from './listings';
import type { Result } from './parseArtifact';

type CheckOutcome = Pick<ReportedCheck, 'state' | 'severity' | 'message'>;

function outcome(
  state: CheckOutcome['state'],
  message: string,
  severity: CheckOutcome['severity'] = 'error',
): CheckOutcome {
  return { state, severity, message };
}

const UNKNOWN = outcome('error', 'dbt gave a status that is not known here.');

const TEST_OUTCOMES = new Map([
  ['pass', outcome('passed', 'The test passed.')],
  ['warn', outcome('failed', 'The test gave a warning.', 'warn')],
  ['fail', outcome('failed', 'The test failed.')],
  ['error', outcome('error', 'The test could not run.')],
  ['skipped', outcome('pending', 'dbt skipped the test.')],
]);

// For a source, `error` means stale, and `runtime error` that the query failed.
const FRESHNESS_OUTCOMES = new Map([
  ['pass', outcome('passed', 'The source is fresh.')],
  ['warn', outcome('failed', 'The source is older than warn_after.', 'warn')],
  ['error', outcome('failed', 'The source is older than error_after.')],
  ['runtime error', outcome('error', 'Its freshness could not be measured.')],
]);

export function toTestCheck(result: Result, scope: Scope = {}): ReportedCheck {
  const known = TEST_OUTCOMES.get(result.status);
  return withoutUnknowns({
    name: testName(result.unique_id),
    groups: groupsOf(result.unique_id, scope),
    ...(known ?? UNKNOWN),
    detail: known ? result.message || undefined : `Status: ${result.status}`,
    totalRows: known?.state === 'failed' ? result.failures : undefined,
  });
}

/**
 * A skipped test proves nothing. In a report with no other fault the dashboard
 * would be green all the same, so the skip becomes an error.
 */
export function withSkipsJudged(
  checks: ReportedCheck[],
  hasRunFailed: boolean,
): ReportedCheck[] {
  const hasFault =
    hasRunFailed ||
    checks.some(check => isBad(check.state) && check.severity === 'error');
  return checks.map(check =>
    check.state === 'pending' && !hasFault
      ? { ...check, state: 'error' }
      : check,
  );
}

export function toFreshnessCheck(result: Result): ReportedCheck {
  const known = FRESHNESS_OUTCOMES.get(result.status);

  const loaded =
    result.max_loaded_at && `Last loaded at ${result.max_loaded_at}`;
  return withoutUnknowns({
    name: freshnessName(result.unique_id),
    groups: groupsOf(result.unique_id),
    ...(known ?? UNKNOWN),
    detail: known
      ? result.error || loaded || result.message || undefined
      : `Status: ${result.status}`,
  });
}

/**
 * dbt leaves out a source whose query failed. Without this check, a file with
 * no sources would leave their earlier passes standing.
 */
export function toMeasuredCheck(sources: Result[]): ReportedCheck {
  return {
    name: checkName('dbt', 'source freshness was measured'),
    ...(sources.length
      ? outcome('passed', 'dbt measured at least one source.')
      : outcome('error', 'dbt measured no source.')),
  };
}
