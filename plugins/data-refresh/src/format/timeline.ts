import { RUN_STATUSES, type Lane } from 'backstage-plugin-data-refresh-common';
import type { Translate } from '../translation';
import { formatTimestamp } from './time';

const HOURS_A_TICK = 3;

/** The span of time on screen. */
export interface Span {
  from: string;
  to: string;
}

/** How far along the span an instant is, from 0 to 100. */
export function positionOf(at: string | Date, span: Span): number {
  const from = Date.parse(span.from);
  const share = (new Date(at).getTime() - from) / (Date.parse(span.to) - from);
  return Math.min(Math.max(share, 0), 1) * 100;
}

/** Every third hour of the reader's own clock within the span. */
export function ticksOf(span: Span): Date[] {
  const ticks: Date[] = [];
  const hour = new Date(span.from);
  hour.setHours(hour.getHours() + 1, 0, 0, 0);
  while (hour < new Date(span.to)) {
    if (hour.getHours() % HOURS_A_TICK === 0) {
      ticks.push(new Date(hour));
    }
    hour.setHours(hour.getHours() + 1);
  }
  return ticks;
}

/** What a lane's bars and marks show, in words. */
export function describeLane({ bars, slots }: Lane, t: Translate): string {
  const tallies = RUN_STATUSES.flatMap(status => {
    const count = bars
      .filter(bar => bar.status === status)
      .reduce((sum, { runs }) => sum + runs, 0);
    return count > 0
      ? t('timeline.tally', { status: t(`run.status.${status}`), count })
      : [];
  });
  return [
    ...(tallies.length > 0 ? tallies : [t('timeline.noRuns')]),
    ...slots
      .slice(0, 1)
      .map(at => t('timeline.next', { time: formatTimestamp(at) })),
  ].join('. ');
}
