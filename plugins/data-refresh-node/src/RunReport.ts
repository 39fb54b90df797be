import type { RunStage, Stream } from 'backstage-plugin-data-refresh-common';

/**
 * Times are epoch milliseconds. What the tool does not say is left out, never
 * zero.
 *
 * @public
 */
export interface StreamReport {
  name: string;
  state: Stream['state'];
  rows?: number;
  startedAt?: number;
  finishedAt?: number;
}

/**
 * What another tool says of one of its runs.
 *
 * @public
 */
export interface RunReport {
  /** The tool's own id for it. */
  id: string;
  /** A status that is not known to mean success must never become `succeeded`. */
  status: 'queued' | 'running' | 'succeeded' | 'failed' | 'cancelled';
  stage?: RunStage;
  attempt?: number;
  /** When it was created, for a run that has not started. */
  queuedAt?: number;
  startedAt?: number;
  finishedAt?: number;
  rowsRead?: number;
  /** By default, the sum over the streams that have a count. */
  rowsLanded?: number;
  bytes?: number;
  streams?: StreamReport[];
  /** The run covered only part of the job, so it says nothing of the streams that it does not list. */
  partial?: boolean;
  /** For a partial run: it brings all of the data up to date, but makes up for no failure of a whole run. */
  incremental?: boolean;
  warnings?: string[];
  /** The run's page in the tool. Alerts carry it, so it must hold no secret. */
  url?: string;
  /** Why it failed. Only those who may read the data see it, with secrets removed. */
  message?: string;
}
