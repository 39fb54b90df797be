import { fork } from 'node:child_process';
import { once } from 'node:events';

export interface Assignment {
  url: string;
  count: number;
}

/** Runs a peer in a process of its own, and gives the seconds that it reports. */
export async function runPeer(
  name: string,
  assignment: Assignment,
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
