import {
  RiAlertFill,
  RiArchiveLine,
  RiCheckboxCircleFill,
  RiCloseCircleFill,
  RiErrorWarningFill,
  RiForbidLine,
  RiGitMergeLine,
  RiHand,
  RiHourglassLine,
  RiLoopRightLine,
  RiPauseCircleLine,
  RiQuestionFill,
  RiQuestionLine,
  RiShieldFlashFill,
  RiSkipForwardLine,
  RiTimeFill,
  type RemixiconComponentType,
} from '@remixicon/react';
import type {
  CheckResult,
  CheckTally,
  Run,
  RunStatus,
  Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import { isLapseSkip } from '../../../format/runs';

/** A colour, and an icon for those who cannot tell colours apart. */
export interface Look {
  tone: 'success' | 'warning' | 'danger' | 'info' | 'neutral';
  icon: RemixiconComponentType;
}

export const GOOD: Look = { tone: 'success', icon: RiCheckboxCircleFill };
export const BAD: Look = { tone: 'danger', icon: RiCloseCircleFill };
export const DOUBTFUL: Look = { tone: 'warning', icon: RiAlertFill };
export const WAITING: Look = { tone: 'neutral', icon: RiHourglassLine };
export const PAUSED: Look = { tone: 'neutral', icon: RiPauseCircleLine };

export const UNCERTAIN: Look = { tone: 'neutral', icon: RiQuestionLine };

export const VERDICT_LOOKS: Record<Verdict, Look> = {
  invalid: { tone: 'danger', icon: RiErrorWarningFill },
  failing: BAD,
  archived: { tone: 'neutral', icon: RiArchiveLine },
  check_failed: { tone: 'danger', icon: RiShieldFlashFill },
  paused: PAUSED,
  plan_lapsed: PAUSED,
  unknown: { tone: 'warning', icon: RiQuestionFill },
  not_scheduled: { tone: 'neutral', icon: RiHand },
  awaiting_first_run: WAITING,
  stale: { tone: 'warning', icon: RiTimeFill },
  upstream_problem: { tone: 'warning', icon: RiGitMergeLine },
  up_to_date: GOOD,
};

/** A newer backend may give a verdict that this release does not know. */
export function lookOfVerdict(verdict: Verdict): Look {
  return VERDICT_LOOKS[verdict] ?? UNCERTAIN;
}

export const RUN_LOOKS: Record<RunStatus, Look> = {
  queued: WAITING,
  running: { tone: 'info', icon: RiLoopRightLine },
  succeeded: GOOD,
  failed: BAD,
  cancelled: { tone: 'neutral', icon: RiForbidLine },
  skipped: { tone: 'neutral', icon: RiSkipForwardLine },
};

export function lookOfRun(run: Run): Look {
  return isLapseSkip(run) ? PAUSED : RUN_LOOKS[run.status];
}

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
