import type { FailureClass } from 'backstage-plugin-data-refresh-common';
import type { DatasetQuery } from 'backstage-plugin-data-refresh-node';
import type {
  CompareRequest,
  CompareResult,
  DatasetFile,
  ExportRequest,
  ExportResult,
  Progress,
} from './Engine';

/** In bytes. */
export interface Limits {
  memory: number;
  /** Everything in a job's folder: copies of the input, spill and results. */
  scratch: number;
  snapshot: number;
}

export interface RefreshJob {
  type: 'refresh';
  driverPath: string;
  settings: unknown;
  datasets: DatasetQuery[];
  entityRef?: string;
  timezone: string;
  timeoutMs: number;
  mayKeepConnection: boolean;
  sampleRows?: number;
  measure?: { today: number };
  inlineBytes?: number;
  streamed?: boolean;
  directory: string;
  limits: Limits;
}

export interface ExportJob extends Omit<ExportRequest, 'signal'> {
  type: 'export';
  limits: Limits;
}

export interface CompareJob extends Omit<CompareRequest, 'signal'> {
  type: 'compare';
  limits: Limits;
}

export type Job = RefreshJob | ExportJob | CompareJob;

export interface JobResults {
  refresh: DatasetFile[];
  export: ExportResult;
  compare: CompareResult;
}

/** Why a job failed. The message may hold secrets until `toDetail` removes them. */
export interface JobFailure {
  class: FailureClass;
  message: string;
  code?: string;
}

export type JobOutcome<T = JobResults[Job['type']]> =
  { ok: true; value: T } | { ok: false; failure: JobFailure };

export type ParentMessage = Job | { type: 'stop' };

export type ChildMessage =
  | { type: 'progress'; progress: Progress[] }
  | {
      type: 'outcome';
      progress: Progress[];
      outcome: JobOutcome;
      reusable: boolean;
    };

/** How long a stopping child gets to cancel its statement on the server. */
export const STOP_GRACE_MS = 2_000;
