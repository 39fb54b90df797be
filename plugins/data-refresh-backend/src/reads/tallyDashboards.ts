import { VERDICTS, type Verdict } from 'backstage-plugin-data-refresh-common';
import type { Surveyed } from '../board/survey';
import { isLapsed } from '../status/deadlines';
import { finite } from '../time';

export interface Tally {
  counts: Record<Verdict, number>;
  inProgress: number;
  /** How many dashboards each lapsed plan has stopped. */
  stopped: Map<string | null, number>;
  nextRunAt: number | null;
  /** The first deadline still to come. */
  changesAt: number | null;
}

/** Counts dashboards as they stand at `now`, in one pass. */
export function tallyDashboards(surveyed: Surveyed[], now: number): Tally {
  const counts = new Map(VERDICTS.map(verdict => [verdict, 0]));
  const stopped: Tally['stopped'] = new Map();
  let inProgress = 0;
  let nextRunAt = Infinity;
  let changesAt = Infinity;
  const coming = (deadline: number | null): number =>
    deadline !== null && deadline > now ? deadline : Infinity;

  for (const { status, verdict } of surveyed) {
    counts.set(verdict, counts.get(verdict)! + 1);
    inProgress += Number(status.activeRunId !== null);
    if (!isLapsed(status, now)) {
      nextRunAt = Math.min(nextRunAt, status.nextRunAt ?? Infinity);
    } else if (status.state !== 'archived') {
      stopped.set(status.plan, (stopped.get(status.plan) ?? 0) + 1);
    }
    changesAt = Math.min(
      changesAt,
      coming(status.staleAt),
      coming(status.checkFailedAt),
      coming(status.lapsesAt),
      coming(status.unknownAt),
    );
  }
  return {
    counts: Object.fromEntries(counts) as Tally['counts'],
    inProgress,
    stopped,
    nextRunAt: finite(nextRunAt),
    changesAt: finite(changesAt),
  };
}
