import {
  RiAlertFill,
  RiCheckboxCircleFill,
  RiCloseCircleFill,
  RiHourglassLine,
  RiQuestionFill,
} from '@remixicon/react';
import type {
  CheckResult,
  CheckTally,
} from 'backstage-plugin-data-refresh-common';
import type { Look } from '../common/Status';

const PASSED: Look = { tone: 'success', icon: RiCheckboxCircleFill };
const FAILED: Look = { tone: 'danger', icon: RiCloseCircleFill };
const WARNED: Look = { tone: 'warning', icon: RiAlertFill };
const PENDING: Look = { tone: 'neutral', icon: RiHourglassLine };

export function lookOfCheck({
  state,
  severity,
}: Pick<CheckResult, 'state' | 'severity'>): Look {
  const bad = severity === 'warn' ? WARNED : FAILED;
  switch (state) {
    case 'passed':
      return PASSED;
    case 'failed':
      return bad;
    case 'error':
      return { ...bad, icon: RiQuestionFill };
    default:
      return PENDING;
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
    return FAILED;
  }
  if (warned.length > 0) {
    return WARNED;
  }
  return passed === total ? PASSED : PENDING;
}
