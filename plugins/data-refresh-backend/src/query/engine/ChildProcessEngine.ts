import { sep } from 'node:path';
import type { LoggerService } from '@backstage/backend-plugin-api';
import { InputError } from '@backstage/errors';
import { ChildPool } from './ChildPool';
import { createScrubber, type Scrubber } from './createScrubber';
import type {
  CompareRequest,
  CompareResult,
  DatasetFile,
  Engine,
  ExportRequest,
  ExportResult,
  RefreshRequest,
  RefreshResult,
} from './Engine';
import type {
  CompareJob,
  ExportJob,
  JobOutcome,
  JobResults,
  Limits,
} from './protocol';
import { toDetail } from './toDetail';
import { toJobFailure } from './toJobFailure';

const PARALLEL_EXPORTS = 2;
// Rows take far more room as text, or spilled, than as compressed Parquet.
const SCRATCH_PER_SNAPSHOT_BYTE = 20;

export interface ChildProcessEngineOptions {
  logger: LoggerService;
  maxParallel: number;
  /** Resident bytes for each child. */
  memoryLimit: number;
  /** Bytes of Parquet for each run. */
  maxSnapshotSize: number;
  /** The secrets of all sources. */
  secrets: string[];
}

export class ChildProcessEngine implements Engine {
  private readonly logger: LoggerService;
  private readonly limits: Limits;
  private readonly scrub: Scrubber;
  private readonly refreshes: ChildPool;
  private readonly exports = new ChildPool(PARALLEL_EXPORTS);
  private readonly closing = new AbortController();

  constructor(options: ChildProcessEngineOptions) {
    this.logger = options.logger;
    this.limits = {
      memory: options.memoryLimit,
      snapshot: options.maxSnapshotSize,
      scratch: options.maxSnapshotSize * SCRATCH_PER_SNAPSHOT_BYTE,
    };
    this.scrub = createScrubber(options.secrets);
    this.refreshes = new ChildPool(options.maxParallel);
  }

  async refresh(request: RefreshRequest): Promise<RefreshResult> {
    const signal = AbortSignal.any([request.signal, this.closing.signal]);
    let dataset: string | undefined;
    let connected = false;
    const outcome = await this.stageAndRead({
      ...request,
      signal,
      onProgress(progress) {
        if (progress.type === 'stream') {
          connected = true;
          dataset = progress.done ? undefined : progress.dataset;
        }
        request.onProgress?.(progress);
      },
    }).catch(error => ({ ok: false as const, failure: toJobFailure(error) }));
    signal.throwIfAborted();
    if (outcome.ok) {
      return { ok: true, datasets: outcome.value };
    }

    const { failure } = outcome;
    if (['internal_error', 'disk_full', 'lost'].includes(failure.class)) {
      this.logger.error(
        `Reading source ${request.source.name} failed: ${this.scrub(failure.message)}`,
      );
    }
    const detail = toDetail(failure, text =>
      this.scrub(text.replaceAll(request.directory + sep, '')),
    );
    // A driver has one class for all time-outs.
    const slow = connected && failure.class === 'connection_timeout';
    return {
      ok: false,
      failure: { class: slow ? 'run_timeout' : failure.class, dataset, detail },
    };
  }

  export({ signal, ...request }: ExportRequest): Promise<ExportResult> {
    const { limits } = this;
    return this.write({ ...request, type: 'export', limits }, signal);
  }

  compare({ signal, ...request }: CompareRequest): Promise<CompareResult> {
    const { limits } = this;
    return this.write({ ...request, type: 'compare', limits }, signal);
  }

  async close(): Promise<void> {
    this.closing.abort(new Error('The engine is closed'));
    await Promise.all([this.refreshes.close(), this.exports.close()]);
  }

  private async write<TJob extends ExportJob | CompareJob>(
    job: TJob,
    signal: AbortSignal,
  ): Promise<JobResults[TJob['type']]> {
    const outcome = await this.exports.run<TJob>(
      // Every stored snapshot must export, however large it is as text.
      { ...job, limits: { ...job.limits, scratch: Number.MAX_SAFE_INTEGER } },
      { signal: AbortSignal.any([signal, this.closing.signal]) },
    );
    if (outcome.ok) {
      return outcome.value;
    }
    const { failure } = outcome;
    if (failure.class === 'query_error') {
      // It quotes the reader's own text. Scrubbing would confirm a guess at a secret.
      throw new InputError(failure.message);
    }
    this.logger.error(`An export failed: ${this.scrub(failure.message)}`);
    throw new Error(
      `The export failed. ${toDetail(failure, this.scrub) ?? "The backend's log has the cause."}`,
    );
  }

  private async stageAndRead(
    request: RefreshRequest,
  ): Promise<JobOutcome<DatasetFile[]>> {
    const { source, datasets, directory, timeoutMs, signal } = request;
    const { type, settings, timezone } = source;
    const pool = request.interactive ? this.exports : this.refreshes;
    return pool.run(
      {
        type: 'refresh',
        driverPath: type.driverPath,
        settings: type.stage
          ? await type.stage(settings, { datasets, directory, signal })
          : settings,
        datasets,
        entityRef: request.entityRef,
        timezone,
        timeoutMs,
        mayKeepConnection: source.maxParallel === undefined,
        sampleRows: request.sampleRows,
        measure: request.measure,
        inlineBytes: request.inlineBytes,
        streamed: request.streamed,
        directory,
        limits: this.limits,
      },
      request,
      type.environment?.(settings),
    );
  }
}
