import type { Verdict } from 'backstage-plugin-data-refresh-common';
import { isLapsed } from '../status/deadlines';
import type { Status } from '../status/Status';
import {
  isSilent,
  needsAttention,
  troubleOf,
  verdictOf,
} from '../status/verdict';
import type { Listed, BoardView } from './BoardView';
import { spreadTrouble } from './spreadTrouble';

/**
 * A dashboard as it stands. What is counted and sorted by is copied in, since
 * reaching into 10,000 statuses would take most of a request's time.
 */
export interface Assessed
  extends
    Listed,
    Pick<Status, 'failures' | 'lastSuccessAt' | 'lastRunAt' | 'nextRunAt'> {
  verdict: Verdict;
  needsAttention: boolean;
  inProgress: boolean;
  lapsed: boolean;
  /** Its first deadline still to come, or Infinity. */
  changesAt: number;
  /** All that its dependants' verdicts take from it. */
  influence: string;
}

function influenceOf(status: Status, now: number): string {
  return [
    troubleOf(status, now) !== null,
    status.readWhileBroken,
    isSilent(status, now),
  ].join();
}

/** The verdicts of a view. Each stands until its status changes or a deadline comes, here or upstream. */
export class Assessments {
  private all: Assessed[] = [];
  private reached = new Map<number, Status>();
  private takenAt = Infinity;

  constructor(private readonly view: BoardView) {}

  /** In the view's order. */
  at(now: number): readonly Assessed[] {
    if (now < this.takenAt || !this.revise(now)) {
      this.reached = spreadTrouble(this.view, now);
      this.all = this.view.all.map(listed => this.judge(listed, now));
    }
    this.takenAt = now;
    return this.all;
  }

  /** Judges anew those that need it. Gives up if one of them may change the verdicts of others. */
  private revise(now: number): boolean {
    return this.view.all.every((listed, place) => {
      const before = this.all[place];
      if (before.status === listed.status && before.changesAt > now) {
        return true;
      }
      const after = (this.all[place] = this.judge(listed, now));
      return (
        after.influence === before.influence ||
        !this.view.dependants.has(listed.dashboard.id)
      );
    });
  }

  private judge({ dashboard, status }: Listed, now: number): Assessed {
    const cause = this.reached.get(dashboard.id);
    const causes = cause ? [this.view.get(cause.dashboardId)!.status] : [];
    const deadlines = [
      status.staleAt,
      status.checkFailedAt,
      status.unknownAt,
      status.lapsesAt,
    ];
    return {
      dashboard,
      status,
      failures: status.failures,
      lastSuccessAt: status.lastSuccessAt,
      lastRunAt: status.lastRunAt,
      nextRunAt: status.nextRunAt,
      verdict: verdictOf(status, causes, now),
      needsAttention: needsAttention(status, causes, now),
      inProgress: status.activeRunId !== null,
      lapsed: isLapsed(status, now),
      changesAt: Math.min(
        ...deadlines.map(at => (at !== null && at > now ? at : Infinity)),
      ),
      influence: influenceOf(status, now),
    };
  }
}
