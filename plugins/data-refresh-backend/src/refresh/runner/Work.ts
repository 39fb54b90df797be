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
import type { StoredDataset } from '../snapshots/Snapshot';
import type { SnapshotStore } from '../snapshots/SnapshotStore';
import type { SourceContext } from '../SourceContext';
import type { Instructions, JobQueries } from './JobQueries';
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
  queries: JobQueries;
  run: RunRecord;
  instructions: Instructions;
  progress: ProgressTracker;
  timeLimit: TimeLimit;
}

/** How the work of a run ended. */
export type JobResult =
  | {
      status: 'succeeded';
      datasets: StoredDataset[];
      checks: JudgedCheck[];
      monitors: MonitoredSubject[];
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
