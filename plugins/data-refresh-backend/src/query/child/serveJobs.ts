import { setTimeout as sleep } from 'node:timers/promises';
import type { Progress } from '../engine/Engine';
import {
  STOP_GRACE_MS,
  type ChildMessage,
  type Job,
  type JobOutcome,
  type JobResults,
  type ParentMessage,
} from '../engine/protocol';
import { toJobFailure } from '../engine/toJobFailure';
import { explainDuckDbError } from './explainDuckDbError';
import { runComparison } from './export/runComparison';
import { runExport } from './export/runExport';
import { runRefresh } from './runRefresh';

const SHARE_MESSAGE_MS = 20;

/** The child's main loop: it does the jobs it is sent until its parent goes. */
export function serveJobs(): void {
  let current: { done: Promise<void>; stop: AbortController } | undefined;

  async function stop(): Promise<void> {
    current?.stop.abort();
    await Promise.race([current?.done, sleep(STOP_GRACE_MS)]);
    // `process.exit` would wait for a DuckDB thread that may never return.
    process.kill(process.pid, 'SIGKILL');
  }

  process.on('message', (message: ParentMessage) => {
    if (message.type === 'stop') {
      stop();
    } else {
      const controller = new AbortController();
      current = { done: serve(message, controller.signal), stop: controller };
    }
  });
  process.on('disconnect', stop);

  // Ctrl-C and service managers signal the whole process group. The parent
  // decides what becomes of the run, which would otherwise count as lost.
  process.on('SIGINT', () => {});
  process.on('SIGTERM', () => {});
}

async function serve(job: Job, signal: AbortSignal): Promise<void> {
  const unsent: Progress[] = [];
  let timer: NodeJS.Timeout | undefined;
  function takeUnsent(): Progress[] {
    clearTimeout(timer);
    timer = undefined;
    return unsent.splice(0);
  }
  const flush = (): void => send({ type: 'progress', progress: takeUnsent() });

  const outcome = await attempt(job, signal, progress => {
    unsent.push(progress);
    // More progress usually follows a stage or the end of a dataset, so they are sent in one message.
    if (
      progress.type === 'stage' ||
      (progress.type === 'stream' && progress.done)
    ) {
      timer ??= setTimeout(flush, SHARE_MESSAGE_MS);
    } else {
      flush();
    }
  });
  // Memory that this job leaves behind must not count against the next one.
  const light = process.memoryUsage.rss() < job.limits.memory / 2;
  // An internal error or a failed write may have damaged what the child keeps between jobs.
  const reusable =
    light &&
    (outcome.ok ||
      !['internal_error', 'disk_full'].includes(outcome.failure.class));
  send({ type: 'outcome', progress: takeUnsent(), outcome, reusable });
}

function perform(
  job: Job,
  signal: AbortSignal,
  report: (progress: Progress) => void,
): Promise<JobResults[Job['type']]> {
  switch (job.type) {
    case 'export':
      return runExport(job, signal);
    case 'compare':
      return runComparison(job, signal);
    default:
      return runRefresh(job, signal, report);
  }
}

async function attempt(
  job: Job,
  signal: AbortSignal,
  report: (progress: Progress) => void,
): Promise<JobOutcome> {
  try {
    return { ok: true, value: await perform(job, signal, report) };
  } catch (error) {
    return { ok: false, failure: toJobFailure(explainDuckDbError(error)) };
  }
}

function send(message: ChildMessage): void {
  // A closed channel means that the parent has gone, which `disconnect` reports.
  process.send?.(message, () => {});
}
