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
} as const;

export const dagRunSchema = z.object({
  dag_run_id: z.string().min(1),
  run_type: z.string().nullish(),
  state: z.string().nullish(),
  queued_at: toolTimeSchema,
  /** When it fell due, in Airflow 3 and in Airflow 2. */
  run_after: toolTimeSchema,
  data_interval_end: toolTimeSchema,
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

/** The tasks of a DAG that run only after another has failed. */
export const failureHandlersSchema = z
  .object({
    tasks: z.array(
      z.object({ task_id: z.string(), trigger_rule: z.string().nullish() }),
    ),
  })
  .transform(({ tasks }) =>
    tasks
      .filter(task => /^(one|all)_failed$/.test(task.trigger_rule ?? ''))
      .map(task => task.task_id),
  );

export type DagRun = z.infer<typeof dagRunSchema>;
export type Task = z.infer<typeof taskSchema>;

export function nameOf(task: Task): string {
  return task.map_index < 0
    ? task.task_id
    : `${task.task_id}[${task.map_index}]`;
}

/**
 * Of runs listed newest first, those that were cleared and succeeded after a newer
 * one had ended. Each is given with the time at which it first fell due.
 */
export function findReruns(runs: DagRun[]): Map<string, number> {
  const reruns = new Map<string, number>();
  let firstEnd = Infinity;
  for (const run of runs) {
    const dueAt = run.run_after ?? run.data_interval_end ?? Infinity;
    if (
      run.state === 'success' &&
      dueAt < firstEnd &&
      firstEnd < (run.start_date ?? 0)
    ) {
      reruns.set(run.dag_run_id, dueAt);
    }
    firstEnd = Math.min(firstEnd, run.end_date ?? Infinity);
  }
  return reruns;
}

/** A rerun is dated `dueAt`, so that its success does not cover for a newer run's failure. */
export function toRunReport(run: DagRun, dueAt?: number): RunReport {
  const outcome = toolOutcome(STATUSES, run.state, run.end_date);
  return {
    id: run.dag_run_id,
    ...outcome,
    queuedAt: dueAt ?? run.queued_at,
    startedAt:
      outcome.status === 'queued' ? undefined : (dueAt ?? run.start_date),
  };
}

function toStream(task: Task, run: RunReport): StreamReport {
  const { status, finishedAt } = toolOutcome(
    TASK_STATUSES,
    task.state ?? 'none',
    task.end_date,
  );
  const state = status === 'queued' ? 'pending' : status;
  // Marking a run by hand can end it before its tasks, which have then not succeeded.
  const isLeftOpen =
    run.finishedAt !== undefined && ['pending', 'running'].includes(state);
  return {
    name: nameOf(task),
    state: isLeftOpen ? 'cancelled' : state,
    startedAt: task.start_date,
    finishedAt,
  };
}

/**
 * A run's state follows its last tasks alone, so a success can hide a failure, or
 * no work at all. A task that is left out is one that the run did not have.
 */
export function withTasks(
  run: RunReport,
  tasks: Task[],
  failureHandlers: string[],
): RunReport {
  const streams = tasks
    .filter(({ state }) => state !== 'removed')
    .filter(
      task =>
        task.state !== 'skipped' || !failureHandlers.includes(task.task_id),
    )
    .map(task => toStream(task, run));
  const failed = streams
    .filter(({ state }) => state === 'failed')
    .map(({ name }) => name);
  const didNothing =
    run.status === 'succeeded' &&
    tasks.length > 0 &&
    tasks.every(({ state }) => state === 'skipped');
  return {
    ...run,
    ...(didNothing && {
      status: 'cancelled',
      warnings: ['Every task was skipped'],
    }),
    streams,
    message:
      run.message ??
      (failed.length > 0 && run.finishedAt !== undefined
        ? `Failed tasks: ${failed.join(', ')}`
        : undefined),
  };
}
