import {
  toolOutcome,
  toolTimeSchema,
  type RunReport,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { listOf, numeralSchema, subjectSchema } from './replies';

const STATUSES = {
  pending: 'queued',
  inprogress: 'running',
  success: 'succeeded',
  failed: 'failed',
  cancelled: 'cancelled',
} as const;

const FINISH_CODES = {
  0: 'succeeded',
  1: 'failed',
  2: 'cancelled',
  3: 'succeeded',
} as const;

const listedJobSchema = z.object({
  id: z.string().min(1),
  jobType: z.string(),
  title: z.string().nullish(),
  status: z.string().nullish(),
  createdAt: toolTimeSchema.pipe(z.number()),
  startedAt: toolTimeSchema,
  endedAt: toolTimeSchema,
});

type ListedJob = z.infer<typeof listedJobSchema>;

export const jobListSchema = z
  .object({
    backgroundJobs: z.object({ backgroundJob: listOf(listedJobSchema) }),
  })
  .transform(({ backgroundJobs }) => backgroundJobs.backgroundJob);

export const jobSchema = z
  .object({
    job: z.object({
      id: z.string().min(1),
      finishCode: numeralSchema.nullish(),
      createdAt: toolTimeSchema,
      startedAt: toolTimeSchema,
      completedAt: toolTimeSchema,
      extractRefreshJob: subjectSchema
        .extend({ notes: listOf(z.string()).catch([]) })
        .optional(),
    }),
  })
  .transform(({ job }) => job);

export type Job = z.infer<typeof jobSchema>;

/** Full and incremental refreshes, through Bridge or not. */
export function isRefresh({ jobType }: ListedJob): boolean {
  return /^(refresh|increment)_extracts/.test(jobType);
}

/** An incremental refresh only adds rows, so its success does not end the failure of a full refresh. */
export function asIncrement(run: RunReport): RunReport {
  const state = run.status === 'queued' ? 'pending' : run.status;
  return {
    ...run,
    partial: true,
    incremental: true,
    streams: [{ name: 'New rows', state }],
  };
}

export function isIncremental({ jobType }: ListedJob): boolean {
  return jobType.startsWith('increment');
}

export function fromListedJob(job: ListedJob): RunReport {
  return {
    id: job.id,
    ...toolOutcome(STATUSES, job.status, job.endedAt),
    queuedAt: job.createdAt,
    startedAt: job.startedAt,
  };
}

/** A single job has no status. Only `completedAt` says that it is over, whatever its progress or code. */
export function fromJob(job: Job): RunReport {
  const run = { id: job.id, queuedAt: job.createdAt, startedAt: job.startedAt };
  if (job.completedAt === undefined) {
    return {
      ...run,
      status: job.startedAt === undefined ? 'queued' : 'running',
    };
  }
  const outcome = toolOutcome(FINISH_CODES, job.finishCode, job.completedAt);
  const reasons = [outcome.message, ...(job.extractRefreshJob?.notes ?? [])];
  return {
    ...run,
    ...outcome,
    message:
      (outcome.status === 'failed' && reasons.filter(Boolean).join('\n')) ||
      undefined,
  };
}

/** A filter has no way to escape its separators, so a name that holds one is matched by a part. */
export function jobFilter(title: string, since?: number): string {
  const [part] = title.split(/[,:[\]&]/).sort((a, b) => b.length - a.length);
  const terms = [
    part === title ? `title:eq:${title}` : `title:has:${part.trim()}`,
  ];
  if (since !== undefined) {
    terms.push(
      `createdAt:gte:${new Date(since).toISOString().replace(/\.\d+/, '')}`,
    );
  }
  return terms.join(',');
}
