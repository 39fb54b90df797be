import type { ReportedCheck } from '../../reports/Report';
import { checkName, fingerprint } from '../names';
import { withoutUnknowns } from '../fields';
import { worstOfEach } from '../worstOfEach';
import type { Dataset, Finding, RunEvent, Test } from './parseEvent';

const MAX_DATASET_NAME = 200;

const OUTCOMES = {
  pass: { state: 'passed', message: 'The assertion held.' },
  fail: { state: 'failed', message: 'The assertion failed.' },
  skip: { state: 'error', message: 'The assertion was skipped.' },
  unknown: { state: 'error', message: 'The assertion has no known result.' },
} as const;

function describeValues({ expected, actual }: Finding): string | undefined {
  const lines = Object.entries({ Expected: expected, Actual: actual })
    .filter(([, value]) => typeof value === 'string' || Number.isFinite(value))
    .map(([label, value]) => `${label}: ${value}`);
  return lines.join('\n') || undefined;
}

function toCheck(
  subject: string,
  outcome: keyof typeof OUTCOMES,
  finding: Finding,
): ReportedCheck {
  const isWarning = /^warn(ing)?$/i.test(finding.severity ?? '');
  return withoutUnknowns<ReportedCheck>({
    name: checkName('OpenLineage', subject),
    ...OUTCOMES[outcome],
    severity: isWarning ? 'warn' : 'error',
    detail: describeValues(finding),
  });
}

function assertionChecks({ name, assertions }: Dataset): ReportedCheck[] {
  // Every assertion repeats the dataset's name, so a huge name is hashed.
  const dataset = name.length > MAX_DATASET_NAME ? fingerprint(name) : name;
  return assertions.map(each => {
    const place = each.column ? `${dataset}.${each.column}` : dataset;
    const subject = `${each.name || each.assertion} on ${place}`;
    if (typeof each.success !== 'boolean') {
      return toCheck(subject, 'unknown', each);
    }
    return toCheck(subject, each.success ? 'pass' : 'fail', each);
  });
}

function testCheck(test: Test): ReportedCheck {
  const status = test.status?.toLowerCase();
  const isKnown = status === 'pass' || status === 'fail' || status === 'skip';
  return toCheck(test.name, isKnown ? status : 'unknown', test);
}

/** The assertions on an event's datasets, and the tests of its run. */
export function toChecks({
  inputs,
  outputs,
  tests,
}: RunEvent): ReportedCheck[] {
  return worstOfEach([
    ...[...inputs, ...outputs].flatMap(assertionChecks),
    ...tests.map(testCheck),
  ]);
}
