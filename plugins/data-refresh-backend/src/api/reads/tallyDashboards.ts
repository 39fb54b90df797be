import { VERDICTS, type Verdict } from 'backstage-plugin-data-refresh-common';
import { finite } from '../../platform/time';
import type { Assessed } from '../../verdict/board/BoardView';

interface Tally {
  counts: Record<Verdict, number>;
  inProgress: number;
  /** How many dashboards each lapsed plan has stopped. */
  stopped: Map<string | null, number>;
  nextRunAt: number | null;
  /** The first deadline still to come. */
  changesAt: number | null;
}

/** Counts dashboards as they stand, in one pass. */
export function tallyDashboards(assessed: readonly Assessed[]): Tally {
  const counts = new Map(VERDICTS.map(verdict => [verdict, 0]));
  const stopped: Tally['stopped'] = new Map();
  let inProgress = 0;
  let nextRunAt = Infinity;
  let changesAt = Infinity;

  for (const each of assessed) {
    counts.set(each.verdict, counts.get(each.verdict)! + 1);
    inProgress += Number(each.inProgress);
    changesAt = Math.min(changesAt, each.changesAt);
    if (!each.lapsed) {
      nextRunAt = Math.min(nextRunAt, each.nextRunAt ?? Infinity);
    } else if (each.status.state !== 'archived') {
      stopped.set(each.status.plan, (stopped.get(each.status.plan) ?? 0) + 1);
    }
  }
  return {
    counts: Object.fromEntries(counts) as Tally['counts'],
    inProgress,
    stopped,
    nextRunAt: finite(nextRunAt),
    changesAt: finite(changesAt),
  };
}
