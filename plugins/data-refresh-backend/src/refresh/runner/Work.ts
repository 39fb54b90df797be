import type {
  Failure,
  FailureClass,
} from 'backstage-plugin-data-refresh-common';
import type { Examiner } from '../checks/Examination';
import type { CheckOutcome } from '../checks/updateChecks';
import type { Context } from '../../platform/Context';
import type { Engine } from '../../query/engine/Engine';
import { failureOf, type FailureFacts } from '../runs/failures';
import type { RunRecord } from '../runs/RunRecord';
import type { Scratch } from '../../platform/Scratch';
import type { StoredDataset } from '../snapshots/Snapshot';
import type { SnapshotStore } from '../snapshots/SnapshotStore';
import type { Brief, Desk } from './Desk';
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
  desk: Desk;
  brief: Brief;
}

/** Where the work leaves its run. */
export type Ending =
  | {
      status: 'succeeded';
      datasets: StoredDataset[];
      checks: CheckOutcome[];
      readWhileBroken: boolean;
    }
  | { status: 'checked'; checks: CheckOutcome[] }
  | { status: 'failed'; failure: Failure; checks?: CheckOutcome[] }
  | { status: 'cancelled' }
  | { status: 'queued' };

export function failed(
  { source }: RunRecord,
  kind: FailureClass,
  facts?: Omit<FailureFacts, 'source'>,
): Extract<Ending, { status: 'failed' }> {
  return { status: 'failed', failure: failureOf(kind, { ...facts, source }) };
}
