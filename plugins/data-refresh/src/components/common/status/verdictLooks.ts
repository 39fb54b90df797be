import {
  RiArchiveLine,
  RiErrorWarningFill,
  RiGitMergeLine,
  RiHand,
  RiQuestionFill,
  RiQuestionLine,
  RiShieldFlashFill,
  RiTimeFill,
} from '@remixicon/react';
import type { Verdict } from 'backstage-plugin-data-refresh-common';
import { BAD, GOOD, PAUSED, WAITING, type Look } from './looks';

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
