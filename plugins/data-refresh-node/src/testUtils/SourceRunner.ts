import type { Dialect } from '../Dialect';
import type { QueryCost } from '../QueryDriver';
import type { QuerySourceType } from '../QuerySourceType';

/**
 * The settings and limits of one run by a {@link SourceRunner}.
 *
 * @public
 */
export interface SourceRunOptions {
  /** As they are written in the config. */
  settings: unknown;
  /** By default UTC. */
  timezone?: string;
  timeoutMs?: number;
  entityRef?: string;
  /** Takes even a small result through the disk, as a large one goes. */
  streamed?: boolean;
  signal?: AbortSignal;
}

/**
 * The outcome of one run by a {@link SourceRunner}.
 *
 * @public
 */
export interface SourceRun {
  /** The dataset is named by its position: `d0`, `d1` and so on. */
  failure?: { class: string; dataset?: string; detail?: string };
  /** What the backend would have logged, such as a driver's unclassified error. */
  log: string[];
  costs: QueryCost[];
  /** Empty after a failure. The rows are as the JSON export gives them. */
  datasets: { types: string[]; rows: Record<string, unknown>[] }[];
}

/**
 * Runs one source type's driver as the portal does: in a child process,
 * through Parquet.
 *
 * @public
 */
export interface SourceRunner {
  dialect?: Dialect;
  /** Rejects with the reason of an abort. */
  run(queries: string[], options: SourceRunOptions): Promise<SourceRun>;
  close(): Promise<void>;
}

/**
 * The backend package's `testUtils` exports this as `createSourceRunner`.
 *
 * @public
 */
export type CreateSourceRunner = <TSettings>(
  type: QuerySourceType<TSettings>,
) => SourceRunner;
