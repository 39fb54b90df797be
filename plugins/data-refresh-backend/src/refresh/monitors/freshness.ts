import { formatDuration } from 'backstage-plugin-data-refresh-common/internal';
import { DAY, HOUR, MINUTE } from '../../platform/time';
import { median } from './band/statistics';
import {
  findingOf,
  type Memory,
  type MonitorFinding,
  type Observation,
  type Pause,
} from './Learned';
import type { Judged } from './shape';

const GAPS_KEPT = 8;
/** Fewer changes may be a burst of edits to a table that otherwise stands still. */
const GAPS_NEEDED = { warned: 3, failed: 6 };
/** How many times the longest usual pause is too long. */
const OVERDUE = { warned: 1.5, failed: 2.5 };
/** The usual pause is at least this, and at least a weekend until one has been seen. */
const SHORTEST = { known: 3 * HOUR, firstWeek: 2 * DAY };

function roughly(length: number): string {
  const unit = length < 2 * HOUR ? MINUTE : HOUR;
  return formatDuration(Math.max(1, Math.round(length / unit)) * unit);
}

function changed(before: Pause, mark: string, now: number): Pause {
  const { firstAt, changedAt, seenAt, gaps, longest, fate } = before;
  const isLearned = fate !== 'failed';
  return {
    mark,
    firstAt,
    changedAt: now,
    seenAt: now,
    gaps: isLearned ? [...gaps, now - changedAt].slice(-GAPS_KEPT) : gaps,
    longest: Math.max(longest, isLearned ? seenAt - changedAt : 0),
  };
}

/** Judges how long `mark` has stood still, against how long it usually does. */
function judgePause(
  before: Pause | undefined,
  mark: string,
  now: number,
): { state: MonitorFinding['state']; pause: Pause; lengths: string } {
  let pause: Pause;
  if (!before) {
    const times = { firstAt: now, changedAt: now, seenAt: now };
    pause = { mark, ...times, gaps: [], longest: 0 };
  } else {
    pause =
      before.mark === mark
        ? { ...before, seenAt: now }
        : changed(before, mark, now);
  }

  const { firstAt, changedAt, gaps, longest, fate } = pause;
  const usual = Math.max(median(gaps), longest);
  const shortest =
    changedAt - firstAt < 7 * DAY ? SHORTEST.firstWeek : SHORTEST.known;
  const overdue = (['failed', 'warned'] as const).find(
    level =>
      fate !== 'accepted' &&
      gaps.length >= GAPS_NEEDED[level] &&
      now - changedAt > OVERDUE[level] * Math.max(usual, shortest),
  );
  return {
    state: overdue ?? (gaps.length < GAPS_NEEDED.warned ? 'pending' : 'passed'),
    pause: overdue === 'failed' ? { ...pause, fate: 'failed' } : pause,
    lengths: `${roughly(now - changedAt)}, usually ${roughly(usual)} at most`,
  };
}

/** Fails when the newest time, or the data as a whole, has stood still for far longer than it ever did. */
export function judgeFreshness(
  before: Memory['freshness'],
  { measurement, fingerprint, now }: Observation,
): Judged<Memory['freshness']> {
  const newest = measurement?.newest ?? before?.newest?.mark;
  const judged = (
    [
      ['newest', newest, `The newest time has been ${newest} for`],
      ['content', fingerprint, 'The data has been unchanged for'],
    ] as const
  ).flatMap(([key, mark, lead]) =>
    mark === undefined
      ? []
      : { key, lead, ...judgePause(before?.[key], mark, now) },
  );
  return {
    finding: findingOf(
      judged.flatMap(({ key, state, lead, lengths }) =>
        state === 'failed' || state === 'warned'
          ? { key, state, sentence: `${lead} ${lengths}.` }
          : [],
      ),
      judged.some(({ state }) => state !== 'pending'),
    ),
    memory: Object.fromEntries(judged.map(({ key, pause }) => [key, pause])),
  };
}
