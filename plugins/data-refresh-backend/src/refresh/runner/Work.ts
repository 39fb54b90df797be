import type {
  Failure,
  FailureClass,
} from 'backstage-plugin-data-refresh-common';
import type { Examiner } from '../checks/Examination';
import type { JudgedCheck } from '../checks/updateChecks';
import type { Context } from '../../platform/Context';
import type { Engine } from '../../query/engine/Engine';
import { failureOf, type FailureFacts } from '../runs/failures';
import type { RunRecord } from '../runs/RunRecord';
import type { Scratch } from '../../platform/Scratch';
import type { StoredDataset } from '../snapshots/Snapshot';
import type { SnapshotStore } from '../snapshots/SnapshotStore';
import type { Instructions, JobQueries } from './JobQueries';
import type { ProgressTracker } from './ProgressTracker';

export interface JobTools {
  engine: Engine;
  scratch: Scratch;
  snapshots: SnapshotStore;
}

/** What the work of one run has at hand. */
export interface Work
  extends
    Context,
    JobTools,
    Pick<Examiner, 'deadline' | 'timedOut' | 'stopped'> {
  run: RunRecord;
  progress: ProgressTracker;
  queries: JobQueries;
  instructions: Instructions;
}

/** Where the work leaves its run. */
export type JobResult =
  | {
      status: 'succeeded';
      datasets: StoredDataset[];
      checks: JudgedCheck[];
      readWhileBroken: boolean;
    }
  | { status: 'checked'; checks: JudgedCheck[] }
  | { status: 'failed'; failure: Failure; checks?: JudgedCheck[] }
  | { status: 'cancelled' }
  | { status: 'queued' };

export function failed(
  { source }: RunRecord,
  kind: FailureClass,
  facts?: Omit<FailureFacts, 'source'>,
): Extract<JobResult, { status: 'failed' }> {
  return { status: 'failed', failure: failureOf(kind, { ...facts, source }) };
}
