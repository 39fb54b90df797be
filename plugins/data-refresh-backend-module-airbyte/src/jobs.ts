import {
  toolOutcome,
  toolTimeSchema,
  type RunReport,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

const STATUSES = {
  pending: 'queued',
  queued: 'queued',
  running: 'running',
  // An attempt has failed, and another is due.
  incomplete: 'running',
  succeeded: 'succeeded',
  failed: 'failed',
  cancelled: 'cancelled',
} as const;

const countSchema = z.int().nonnegative().optional().catch(undefined);

export const jobSchema = z.object({
  jobId: z.int(),
  connectionId: z.string(),
  jobType: z.string(),
  status: z.string().nullish(),
  /** When it was created. */
  startTime: toolTimeSchema,
  /** Set only once it is over. */
  lastUpdatedAt: toolTimeSchema,
  rowsSynced: countSchema,
  bytesSynced: countSchema,
});

type Job = z.infer<typeof jobSchema>;

export const jobListSchema = z.object({ data: z.array(jobSchema) });

const CLEARED =
  'Its data was cleared in Airbyte, and is missing until the next sync';

function isClear(job: Job): boolean {
  return ['reset', 'clear'].includes(job.jobType);
}

export function toRunReport(job: Job): RunReport {
  const outcome = toolOutcome(STATUSES, job.status, job.lastUpdatedAt);
  if (isClear(job) && !['queued', 'running'].includes(outcome.status)) {
    // However it ended, it may have emptied some tables.
    Object.assign(outcome, { status: 'failed', message: CLEARED });
  }
  return {
    id: String(job.jobId),
    ...outcome,
    ...(outcome.status === 'queued'
      ? { queuedAt: job.startTime }
      : { startedAt: job.startTime }),
    rowsLanded: job.rowsSynced,
    bytes: job.bytesSynced,
  };
}

/** Whether it changes the data. A kind that is not known counts only if it failed. */
export function isRun(job: Job): boolean {
  return (
    ['sync', 'refresh'].includes(job.jobType) ||
    isClear(job) ||
    toRunReport(job).status === 'failed'
  );
}

const streamSchema = z.object({
  streamName: z.string(),
  streamNamespace: z.string().nullish(),
  recordsEmitted: countSchema,
  recordsCommitted: countSchema,
  recordsRejected: countSchema,
});

const attemptSchema = z.object({
  failureSummary: z
    .object({
      failures: z.array(z.object({ externalMessage: z.string().nullish() })),
    })
    .nullish(),
});

/** A job as the Configuration API gives it. */
export const detailSchema = z.object({
  job: z.object({ streamAggregatedStats: z.array(streamSchema).nullish() }),
  attempts: z.array(z.object({ attempt: attemptSchema })),
});

function nameOf({
  streamName,
  streamNamespace,
}: z.infer<typeof streamSchema>): string {
  return streamNamespace ? `${streamNamespace}.${streamName}` : streamName;
}

export function withDetail(
  run: RunReport,
  { job, attempts }: z.infer<typeof detailSchema>,
): RunReport {
  const streams = job.streamAggregatedStats ?? [];
  const emitted = streams.flatMap(stream => stream.recordsEmitted ?? []);
  const failures = attempts.at(-1)?.attempt.failureSummary?.failures ?? [];
  const reasons = [
    run.message,
    ...failures.map(failure => failure.externalMessage),
  ];
  return {
    ...run,
    attempt: attempts.length || undefined,
    rowsRead:
      emitted.length && emitted.length === streams.length
        ? emitted.reduce((a, b) => a + b)
        : undefined,
    // These statistics hold no state, so each stream has the job's.
    streams: streams.map(stream => ({
      name: nameOf(stream),
      state: run.status === 'queued' ? 'pending' : run.status,
      rows: stream.recordsCommitted,
    })),
    warnings: streams
      .filter(stream => stream.recordsRejected)
      .map(
        stream =>
          `Records of ${nameOf(stream)} that the destination rejected: ${stream.recordsRejected}`,
      ),
    message:
      (run.status === 'failed' && reasons.filter(Boolean).join('\n')) ||
      undefined,
  };
}
