import type {
  DashboardState,
  RunStatus,
  RunTrigger,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Dependency } from '../upstream/graph';
import type { Status, Watch } from './Status';

/** What a valid definition says about when and what to run. */
export type Terms = Pick<
  Status,
  'schedule' | 'grace' | 'kind' | 'triggered'
> & { version: number; deadline?: Status['deadline'] };

/** A run that has ended, in the portal or in another tool. */
export interface EndedRun {
  id: number;
  status: RunStatus;
  version: number;
  trigger: RunTrigger;
  startedAt: number;
  finishedAt: number;
  failure?: { class: string } | null;
}

/** How a dashboard's runs in another tool stand. */
export interface ReportedHistory {
  /** Of the runs that have ended: the last, the last that was not cancelled, and the last good one. */
  last?: EndedRun;
  decisive?: EndedRun;
  good?: EndedRun;
  /** The run that the oldest of the data is from. */
  served?: { id: number; startedAt: number; endedAt: number };
  /** Absent if no failure stands. */
  failing?: Pick<Status, 'failures' | 'failingSince' | 'failedRunId'>;
  worstParts: Status['worstParts'];
  failureExplained?: boolean;
  active?: { id: number; queuedAt: number };
  runCount: number;
  /** Some of the data is from a run during upstream trouble. */
  readWhileBroken: boolean;
}

type Sets<Type, Fields extends keyof Status> = {
  type: Type;
  facts: Partial<Pick<Status, Fields>>;
};

/** Everything that can change a dashboard's status. */
export type StatusEvent =
  /** `terms` is absent if the definition is invalid. */
  | { type: 'declared'; state: DashboardState; terms?: Terms }
  | { type: 'removed'; since?: number }
  /** The direct upstreams, or what the catalog lacks or cannot read, have changed. */
  | {
      type: 'linked';
      facts?: Pick<Status, 'unknownReads'>;
      linksBefore?: Dependency[];
    }
  /** The earlier runs no longer count: they were another file's, or another target's. */
  | { type: 'runsDropped' }
  /** A scheduled run was withdrawn, and is to be made up. */
  | { type: 'owed' }
  /** What made it fail is over. With `afresh`, back-off starts again from its first step. */
  | { type: 'retryNow'; afresh: boolean }
  /** The sweep has dealt with every slot up to this one. */
  | { type: 'swept'; slotAt: number }
  | { type: 'queued'; runId: number }
  | { type: 'finished'; run: EndedRun; upstreamInTrouble?: boolean }
  | { type: 'reported'; history: ReportedHistory }
  | { type: 'watched'; facts: Partial<Watch> }
  | Sets<'upstreamRefreshed', 'upstreamAt' | 'followsNoSchedule'>
  /** The clock was ahead when the status was written, or a migration has changed the rules. */
  | { type: 'outdated' }
  | Sets<'checks', 'maxAge' | 'checksPassUntil' | 'checksDueAt' | 'checkRunId'>
  | Sets<'planned', 'plan' | 'lapsesAt'>
  | Sets<'unlinked', 'unlinkedTroubleAt'>
  /** Another tool has said when trouble really ended, which was before its report came. */
  | Sets<'backdated', 'recoveredAt' | 'unlinkedTroubleAt'>
  | Sets<'maintenance', 'maintenance' | 'maintenanceEndedAt'>
  | Sets<'muted', 'mute'>
  | Sets<'reviewed', 'openIncidents' | 'reviewAt' | 'reviewOnChange'>;
