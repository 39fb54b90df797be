import { setTimeout as sleep } from 'node:timers/promises';
import bytes from 'bytes';
import glob from 'fast-glob';
import { sumBy } from 'lodash';
import pidusage from 'pidusage';
import type { Limits } from './protocol';

const WATCH_EVERY_MS = 100;

/**
 * Resolves with a message once a job is over a limit, and rejects when `signal`
 * aborts. DuckDB's own memory limit covers only its buffers.
 */
export async function watchLimits(options: {
  pid: number;
  directory: string;
  limits: Limits;
  signal: AbortSignal;
}): Promise<string> {
  const { pid, directory, limits, signal } = options;
  for (;;) {
    await sleep(WATCH_EVERY_MS, undefined, { signal });
    if ((await residentMemory(pid)) > limits.memory) {
      return `It needed more than ${bytes(limits.memory)} of memory (dataRefresh.memoryLimit)`;
    }
    if ((await sizeOf(directory)) > limits.scratch) {
      return `It needed more than ${bytes(limits.scratch)} of scratch disk, a limit that grows with dataRefresh.maxSnapshotSize`;
    }
  }
}

async function residentMemory(pid: number): Promise<number> {
  // A process that has just ended is reported by its exit event.
  const usage = await pidusage(pid).catch(() => undefined);
  return usage?.memory ?? 0;
}

async function sizeOf(directory: string): Promise<number> {
  const files = await glob('**', {
    cwd: directory,
    dot: true,
    stats: true,
    suppressErrors: true,
  });
  return sumBy(files, file => file.stats?.size ?? 0);
}
