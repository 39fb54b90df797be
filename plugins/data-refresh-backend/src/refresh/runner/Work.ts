import type {
  Failure,
  FailureClass,
} from 'backstage-plugin-data-refresh-common';
import type { Scratch } from '../../platform/Scratch';
import type { Engine } from '../../query/engine/Engine';
import type { TimeLimit } from '../checks/Examination';
import type { JudgedCheck } from '../checks/updateChecks';
import type { MonitoredSubject } from '../monitors/recordMonitors';
import { failureOf, type FailureFacts } from '../runs/failures';
import type { RunRecord } from '../runs/RunRecord';
import type { ReadyDataset } from '../snapshots/Snapshot';
import type { SnapshotStore } from '../snapshots/SnapshotStore';
import type { SourceContext } from '../SourceContext';
import type { CurrentState, Instructions } from './JobQueries';
import type { ProgressTracker } from './ProgressTracker';

export interface JobTools {
  engine: Engine;
  scratch: Scratch;
  snapshots: SnapshotStore;
}

/** What the work of one run needs. */
export interface Work {
  context: SourceContext;
  tools: JobTools;
  run: RunRecord;
  instructions: Instructions;
  currentState(): Promise<CurrentState>;
  progress: ProgressTracker;
  timeLimit: TimeLimit;
}

/** How the work of a run ended. */
export type JobResult =
  | {
      status: 'succeeded';
      datasets: ReadyDataset[];
      checks: JudgedCheck[];
      monitors: MonitoredSubject[];
      /** Whether an upstream was in trouble when the run was claimed. */
      upstreamInTrouble: boolean;
    }
  | { status: 'checked'; checks: JudgedCheck[] }
  | {
      status: 'failed';
      failure: Failure;
      checks?: JudgedCheck[];
      monitors?: MonitoredSubject[];
    }
  | { status: 'cancelled' }
  | { status: 'queued' };

export function failed(
  { source }: RunRecord,
  kind: FailureClass,
  facts?: Omit<FailureFacts, 'source'>,
): Extract<JobResult, { status: 'failed' }> {
  return { status: 'failed', failure: failureOf(kind, { ...facts, source }) };
}
