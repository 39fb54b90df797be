import bytes from 'bytes';
import glob from 'fast-glob';
import { sumBy } from 'lodash';
import pidusage from 'pidusage';
import type { Job } from './protocol';

const WATCH_EVERY_MS = 100;

type Watched = Pick<Job, 'directory' | 'limits'>;

/**
 * Calls `onExcess` once a job is over a limit, unless the function that it
 * returns has been called. DuckDB's own memory limit covers only its buffers.
 */
export function watchLimits(
  pid: number,
  job: Watched,
  onExcess: (message: string) => void,
): () => void {
  let watching = true;
  const timer = setTimeout(async () => {
    const message = await findExcess(pid, job);
    if (watching && message) {
      onExcess(message);
    } else if (watching) {
      timer.refresh();
    }
  }, WATCH_EVERY_MS);
  return () => {
    watching = false;
    clearTimeout(timer);
  };
}

async function findExcess(
  pid: number,
  { directory, limits }: Watched,
): Promise<string | undefined> {
  if ((await residentMemory(pid)) > limits.memory) {
    return `It needed more than ${bytes(limits.memory)} of memory (dataRefresh.memoryLimit)`;
  }
  return (await sizeOf(directory)) > limits.scratch
    ? `It needed more than ${bytes(limits.scratch)} of scratch disk, a limit that grows with dataRefresh.maxSnapshotSize`
    : undefined;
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
