import { fork } from 'node:child_process';
import { once } from 'node:events';

export interface Assignment {
  url: string;
  count: number;
  /** For a scheduler: when all are due, and the cron pattern that says so. */
  dueAt: number;
  cron: string;
}

/** Runs a peer in a process of its own, and gives the seconds that it reports. */
export async function runPeer(
  name: string,
  assignment: Partial<Assignment>,
): Promise<number> {
  const child = fork(
    require.resolve(`./${name}`),
    [JSON.stringify(assignment)],
    {
      timeout: 600_000,
    },
  );
  let seconds: number | undefined;
  child.on('message', message => {
    if (typeof message === 'number') {
      seconds = message;
      child.kill('SIGKILL');
    }
  });
  await once(child, 'exit');
  if (seconds === undefined) {
    throw new Error(`The peer ${name} ended without a result`);
  }
  return seconds;
}

/** The main function of a peer's process. */
export function peer(work: (assignment: Assignment) => Promise<number>): void {
  work(JSON.parse(process.argv[2])).then(
    seconds => process.send!(seconds),
    error => {
      console.error(error);
      process.exit(1);
    },
  );
}

/** The same for a scheduler, which sets up its jobs and calls `started` in each. */
export function scheduler(
  setUp: (assignment: Assignment, started: () => void) => Promise<unknown>,
): void {
  peer(async assignment => {
    const { count, dueAt } = assignment;
    const { promise, resolve } = Promise.withResolvers<number>();
    let started = 0;
    await setUp(assignment, () => {
      if (++started === count) {
        resolve((Date.now() - dueAt) / 1000);
      }
    });
    if (Date.now() > dueAt) {
      throw new Error('The jobs came due before all were set up');
    }
    return promise;
  });
}
