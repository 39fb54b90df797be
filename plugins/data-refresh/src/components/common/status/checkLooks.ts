import { RiQuestionFill } from '@remixicon/react';
import type {
  CheckResult,
  CheckTally,
} from 'backstage-plugin-data-refresh-common';
import { BAD, DOUBTFUL, GOOD, WAITING, type Look } from './looks';

export function lookOfCheck({
  state,
  severity,
}: Pick<CheckResult, 'state' | 'severity'>): Look {
  const bad = severity === 'warn' ? DOUBTFUL : BAD;
  switch (state) {
    case 'passed':
      return GOOD;
    case 'failed':
      return bad;
    case 'error':
      return { ...bad, icon: RiQuestionFill };
    default:
      return WAITING;
  }
}

/** Green only when every check has passed. */
export function lookOfTally({
  failed,
  warned,
  passed,
  total,
}: CheckTally): Look {
  if (failed.length > 0) {
    return BAD;
  }
  if (warned.length > 0) {
    return DOUBTFUL;
  }
  return passed === total ? GOOD : WAITING;
}
