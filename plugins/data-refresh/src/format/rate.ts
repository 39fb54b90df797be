import type { Run } from 'backstage-plugin-data-refresh-common';
import { readingStartOf, rowsPerSecond } from './runs';
import { SECOND } from './time';

const RATE_WINDOW = 60 * SECOND;
const STALLED_AFTER = 90 * SECOND;

interface Rate {
  /** Rows a second lately: unknown before two changes, and zero in a stall. */
  current?: number;
  /** Rows a second since reading began. */
  average?: number;
  /** The milliseconds for which nothing has arrived, once that is a stall. */
  stalledFor?: number;
}

/**
 * How fast a run's rows are moving. `seenAt` is when the run was fetched, by
 * the server's clock, so that a lost connection is not taken for a stall.
 */
export function rateOf(run: Run, seenAt: number): Rate {
  const average = rowsPerSecond(run, seenAt);
  if (run.status !== 'running' || run.stage !== 'reading') {
    return { average };
  }

  // An earlier attempt's count has nothing to do with this one's.
  const began = readingStartOf(run);
  const changes = run.samples
    .map(({ at, rows }) => ({ at: Date.parse(at), rows }))
    .filter(({ at }) => began === undefined || at >= began);
  const last = changes.at(-1);
  const movedAt =
    last?.at ?? (began !== undefined && !run.rows ? began : seenAt);
  if (seenAt - movedAt >= STALLED_AFTER) {
    // A tool may report seldom, so its silence says nothing of its rate.
    return run.kind === 'queried'
      ? { current: 0, average, stalledFor: seenAt - movedAt }
      : { average };
  }

  // From one change to another, so that the wait for the next does not count.
  const first = changes.find(({ at }) => at >= movedAt - RATE_WINDOW);
  if (!first || !last || last.at <= first.at || last.rows < first.rows) {
    return { average };
  }
  const current = ((last.rows - first.rows) * SECOND) / (last.at - first.at);
  return { current, average };
}
