import {
  RiArchiveLine,
  RiCheckboxCircleFill,
  RiCloseCircleFill,
  RiErrorWarningFill,
  RiGitMergeLine,
  RiHand,
  RiHourglassLine,
  RiPauseCircleLine,
  RiQuestionFill,
  RiQuestionLine,
  RiShieldFlashFill,
  RiTimeFill,
} from '@remixicon/react';
import type { Verdict } from 'backstage-plugin-data-refresh-common';
import { useConnection } from '../../live/useConnection';
import { useTranslate } from '../../translation';
import { Status, type Look } from './Status';

const UNKNOWN: Look = { tone: 'neutral', icon: RiQuestionLine };

const LOOKS: Record<Verdict, Look> = {
  invalid: { tone: 'danger', icon: RiErrorWarningFill },
  failing: { tone: 'danger', icon: RiCloseCircleFill },
  archived: { tone: 'neutral', icon: RiArchiveLine },
  check_failed: { tone: 'danger', icon: RiShieldFlashFill },
  paused: { tone: 'neutral', icon: RiPauseCircleLine },
  plan_lapsed: { tone: 'neutral', icon: RiPauseCircleLine },
  unknown: { tone: 'warning', icon: RiQuestionFill },
  not_scheduled: { tone: 'neutral', icon: RiHand },
  awaiting_first_run: { tone: 'neutral', icon: RiHourglassLine },
  stale: { tone: 'warning', icon: RiTimeFill },
  upstream_problem: { tone: 'warning', icon: RiGitMergeLine },
  up_to_date: { tone: 'success', icon: RiCheckboxCircleFill },
};

/** A newer backend may give a verdict that this release does not know. */
export function lookOfVerdict(verdict: Verdict): Look {
  return LOOKS[verdict] ?? UNKNOWN;
}

export function VerdictPill(props: {
  verdict: Verdict;
  iconOnly?: boolean;
}): JSX.Element {
  const { verdict, iconOnly } = props;
  const t = useTranslate();
  const { confirmed } = useConnection();
  const label = verdict in LOOKS ? t(`verdict.${verdict}`) : verdict;
  return verdict === 'up_to_date' && !confirmed ? (
    <Status
      look={UNKNOWN}
      label={t('connection.lastSeen', { verdict: label })}
      iconOnly={iconOnly}
    />
  ) : (
    <Status look={lookOfVerdict(verdict)} label={label} iconOnly={iconOnly} />
  );
}
