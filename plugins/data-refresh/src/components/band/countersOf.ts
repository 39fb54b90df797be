import { RiLoopRightLine } from '@remixicon/react';
import {
  TROUBLE_VERDICTS,
  VERDICTS,
  type Summary,
  type Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Translate } from '../../translation';
import type { Filters } from '../../view/view';
import { lookOfVerdict, type Look } from '../common/status/looks';

export interface Counter {
  label: string;
  count: number;
  look: Look;
  /** What makes the table list the dashboards that were counted. */
  filters: Partial<Filters>;
}

const MOST_URGENT_FIRST = [...new Set([...TROUBLE_VERDICTS, ...VERDICTS])];

const SHOWN_AT_ZERO: Verdict[] = ['failing', 'check_failed', 'stale'];

/** The dashboards that need attention, by verdict. These add up to the band's number. */
export function attentionCountersOf(
  { attention: { counts } }: Summary,
  t: Translate,
): Counter[] {
  return MOST_URGENT_FIRST.filter(
    verdict => counts[verdict] > 0 || SHOWN_AT_ZERO.includes(verdict),
  ).map(verdict => {
    const look = lookOfVerdict(verdict);
    return {
      label: t(`verdict.${verdict}`),
      count: counts[verdict],
      look: look.tone === 'neutral' ? { ...look, tone: 'warning' } : look,
      filters: { verdict: [verdict], needsAttention: true },
    };
  });
}

/** What is running, paused or archived, whatever its verdict. */
export function otherCountersOf(
  { inProgress, states }: Summary,
  t: Translate,
): Counter[] {
  return [
    {
      label: t('filters.inProgress'),
      count: inProgress,
      look: { tone: 'neutral', icon: RiLoopRightLine },
      filters: { inProgress: true },
    },
    ...(['paused', 'archived'] as const).map(state => ({
      label: t(`verdict.${state}`),
      count: states[state],
      look: lookOfVerdict(state),
      filters: { state: [state] },
    })),
  ];
}
