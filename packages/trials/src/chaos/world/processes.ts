import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

export const exec = promisify(execFile);

export interface Process {
  pid: number;
  parent: number;
  command: string;
}

/**
 * The living processes that this one has started, at any remove. The start
 * script gives it a process group of its own, in which orphans stay.
 */
export async function listProcesses(): Promise<Process[]> {
  const listing = exec('ps', ['-Ao', 'pid=,ppid=,pgid=,stat=,args=']);
  return (await listing).stdout.split('\n').flatMap(line => {
    const [pid, parent, group, state, ...words] = line.trim().split(/\s+/);
    return +group === process.pid &&
      !state.startsWith('Z') &&
      ![process.pid, listing.child.pid].includes(+pid)
      ? { pid: +pid, parent: +parent, command: words.join(' ') }
      : [];
  });
}

/** Says whether the process was still there to be signalled. */
export function kill(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
