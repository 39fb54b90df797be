import {
  RUN_STATUSES,
  type Lane,
  type Timeline,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Translate } from '../translation';
import type { Zoom } from '../view/view';
import { HOUR, MINUTE, formatTimestamp } from './time';

const QUARTER = 15 * MINUTE;
const MAGNIFICATION: Record<Zoom, number> = { day: 1, sixHours: 4, hour: 24 };

/** The span of time on screen. */
interface Span {
  from: string;
  to: string;
}

/** How far along the span an instant is, from 0 to 100. */
export function positionOf(at: string | Date, span: Span): number {
  const from = Date.parse(span.from);
  const share = (new Date(at).getTime() - from) / (Date.parse(span.to) - from);
  return Math.min(Math.max(share, 0), 1) * 100;
}

/** The part of a timeline around now. What lies outside it is left out. */
export function zoomed(timeline: Timeline, zoom: Zoom): Timeline {
  const now = Date.parse(timeline.now);
  const [from, to] = [timeline.from, timeline.to].map(
    edge => now + (Date.parse(edge) - now) / MAGNIFICATION[zoom],
  );
  return {
    ...timeline,
    from: new Date(from).toISOString(),
    to: new Date(to).toISOString(),
    items: timeline.items.map(lane => ({
      ...lane,
      bars: lane.bars.filter(bar => Date.parse(bar.to) >= from),
      slots: lane.slots.filter(at => Date.parse(at) <= to),
    })),
  };
}

interface Tick {
  at: Date;
  /** Every other one, which a narrow screen can do without. */
  minor: boolean;
}

/** Round times on the reader's own clock, a dozen at most. */
export function ticksOf(span: Span): Tick[] {
  const [from, to] = [span.from, span.to].map(Date.parse);
  const step = [QUARTER, HOUR].find(size => to - from <= 12 * size) ?? 3 * HOUR;
  const ticks: Tick[] = [];
  // Every time zone is a whole number of quarters from UTC.
  for (
    let time = Math.ceil(from / QUARTER) * QUARTER;
    time < to;
    time += QUARTER
  ) {
    const at = new Date(time);
    const ofDay = at.getHours() * HOUR + at.getMinutes() * MINUTE;
    if (ofDay % step === 0) {
      ticks.push({ at, minor: ofDay % (2 * step) > 0 });
    }
  }
  return ticks;
}

/** A tick's label. Midnight is named for the day that it begins. */
export function formatTick(at: Date): string {
  if (at.getMinutes() > 0) {
    return at.toLocaleString(undefined, { timeStyle: 'short' });
  }
  return at.toLocaleString(
    undefined,
    at.getHours() === 0 ? { weekday: 'short' } : { hour: 'numeric' },
  );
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
