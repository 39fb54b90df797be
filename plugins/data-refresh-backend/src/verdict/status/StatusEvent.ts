import type {
  DashboardState,
  Mute,
  RefreshKind,
  RunTrigger,
  Schedule,
} from 'backstage-plugin-data-refresh-common';
import type { Status, Watch } from './Status';

/** What a valid definition says about when and what to run. */
export interface Terms {
  schedule: Schedule;
  grace: number | null;
  version: number;
  kind: RefreshKind;
  triggered: boolean;
}

/** What the runs that another tool has reported come to. */
export type ReportedFacts = Pick<
  Status,
  | 'failures'
  | 'failingSince'
  | 'failedRunId'
  | 'servedRunId'
  | 'lastSuccessAt'
  | 'lastRunId'
  | 'lastRunAt'
  | 'lastStartAt'
  | 'activeRunId'
  | 'runCount'
  | 'rowsMoved'
  | 'bytesMoved'
  | 'readWhileBroken'
  | 'watchedUntil'
>;

export type CheckFacts = Pick<
  Status,
  'maxAge' | 'checksFailAt' | 'checksDueAt' | 'checkRunId' | 'hasRoutedChecks'
>;

export interface FinishedRun {
  id: number;
  status: 'succeeded' | 'failed' | 'cancelled' | 'skipped';
  version: number;
  trigger: RunTrigger;
  startedAt: number;
  rows?: number | null;
  bytes?: number | null;
  failure?: { class: string };
  readWhileBroken?: boolean;
}

/** Everything that can change a dashboard's status. */
export type StatusEvent =
  /** The catalog declares it; without `terms` if the definition is invalid. */
  | { type: 'declared'; state: DashboardState; terms?: Terms }
  | { type: 'removed' }
  /** Its direct upstreams have changed. */
  | { type: 'linked' }
  /** Its earlier runs no longer speak for it: they were another file's, or another target's. */
  | { type: 'runsDropped' }
  /** A scheduled run was withdrawn, and is to be made up. */
  | { type: 'owed' }
  /** The sweep has dealt with every slot up to this one. */
  | { type: 'swept'; slotAt: number }
  | { type: 'queued'; runId: number }
  | { type: 'finished'; run: FinishedRun }
  | { type: 'reported'; facts: ReportedFacts }
  | { type: 'watched'; facts: Partial<Watch> }
  /** Every direct upstream has a good run that ended at or after this time. */
  | { type: 'upstreamRefreshed'; upstreamAt: number | null }
  /** Its checks, their results, or the run that executes them have changed. */
  | { type: 'checks'; facts: Partial<CheckFacts> }
  | { type: 'planned'; plan: string | null; lapsesAt: number | null }
  | { type: 'spent'; month: string; runTime: number }
  | { type: 'muted'; mute: Mute | null }
  | {
      type: 'reviewed';
      facts: Pick<
        Status,
        'openIncidents' | 'covering' | 'reviewedAs' | 'reviewAt'
      >;
    };
