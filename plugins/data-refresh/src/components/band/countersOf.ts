import { RiLoopRightLine } from '@remixicon/react';
import type { Summary, Verdict } from 'backstage-plugin-data-refresh-common';
import type { Translate } from '../../translation';
import type { Filters } from '../../view/view';
import { lookOfVerdict, type Look } from '../common/status/looks';

interface Counter {
  label: string;
  count: number;
  /** Neutral for a state that needs no attention. */
  look: Look;
  filters: Partial<Filters>;
}

/** The counters of the home widget and the banner. */
export function countersOf(summary: Summary, t: Translate): Counter[] {
  const counterOf = (verdict: Verdict, ...alike: Verdict[]): Counter => ({
    label: t(`verdict.${verdict}`),
    count: alike.reduce(
      (sum, other) => sum + summary.counts[other],
      summary.counts[verdict],
    ),
    look: lookOfVerdict(verdict),
    filters: { verdict: [verdict, ...alike] },
  });
  return [
    counterOf('failing'),
    counterOf('stale'),
    counterOf('check_failed'),
    // Only a portal that watches tools can have any.
    ...(summary.counts.unknown > 0 ? [counterOf('unknown')] : []),
    {
      label: t('filters.inProgress'),
      count: summary.inProgress,
      look: { tone: 'neutral', icon: RiLoopRightLine },
      filters: { inProgress: true },
    },
    counterOf('paused', 'plan_lapsed'),
  ];
}
