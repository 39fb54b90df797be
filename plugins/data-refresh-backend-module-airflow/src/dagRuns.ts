import {
  toolOutcome,
  toolTimeSchema,
  type RunReport,
  type StreamReport,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

const STATUSES = {
  queued: 'queued',
  running: 'running',
  success: 'succeeded',
  failed: 'failed',
} as const;

const TASK_STATUSES = {
  none: 'queued',
  scheduled: 'queued',
  queued: 'queued',
  running: 'running',
  up_for_retry: 'running',
  up_for_reschedule: 'running',
  deferred: 'running',
  restarting: 'running',
  success: 'succeeded',
  failed: 'failed',
  upstream_failed: 'cancelled',
  skipped: 'cancelled',
  removed: 'cancelled',
} as const;

export const dagRunSchema = z.object({
  dag_run_id: z.string().min(1),
  run_type: z.string().nullish(),
  state: z.string().nullish(),
  queued_at: toolTimeSchema,
  start_date: toolTimeSchema,
  end_date: toolTimeSchema,
});

export const taskSchema = z.object({
  task_id: z.string(),
  map_index: z.int().default(-1),
  state: z.string().nullish(),
  start_date: toolTimeSchema,
  end_date: toolTimeSchema,
});

type Task = z.infer<typeof taskSchema>;

export function toRunReport(run: z.infer<typeof dagRunSchema>): RunReport {
  const outcome = toolOutcome(STATUSES, run.state, run.end_date);
  return {
    id: run.dag_run_id,
    ...outcome,
    queuedAt: run.queued_at,
    startedAt: outcome.status === 'queued' ? undefined : run.start_date,
  };
}

function toStream(task: Task): StreamReport {
  const { status, finishedAt } = toolOutcome(
    TASK_STATUSES,
    task.state ?? 'none',
    task.end_date,
  );
  return {
    name:
      task.map_index < 0 ? task.task_id : `${task.task_id}[${task.map_index}]`,
    state: status === 'queued' ? 'pending' : status,
    startedAt: task.start_date,
    finishedAt,
  };
}

/** A run's state follows its last tasks alone, so a success can hide a failure, or no work at all. */
export function withTasks(run: RunReport, tasks: Task[]): RunReport {
  const streams = tasks.map(toStream);
  const failed = streams
    .filter(({ state }) => state === 'failed')
    .map(({ name }) => name);
  const failures = failed.length ? [`Failed tasks: ${failed.join(', ')}`] : [];
  const idle =
    tasks.length && tasks.every(({ state }) => state === 'skipped')
      ? ['Every task was skipped']
      : [];
  return {
    ...run,
    streams,
    warnings: run.status === 'succeeded' ? [...failures, ...idle] : [],
    message:
      run.message ?? (run.status === 'failed' ? failures.at(0) : undefined),
  };
}
