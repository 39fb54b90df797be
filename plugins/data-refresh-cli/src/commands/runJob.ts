import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

interface Ending {
  /** As a shell would give it. */
  code: number;
  /** Without the arguments, which may hold secrets. */
  message: string;
  started: boolean;
}

/** Runs a job on this process's own input and output, and passes signals on to it. */
export async function runJob(
  [program, ...args]: string[],
  env: NodeJS.ProcessEnv,
): Promise<Ending> {
  const child = spawn(program, args, { stdio: 'inherit', env });
  const forward = (signal: NodeJS.Signals): void => {
    // A terminal sends Ctrl-C to the job itself, and a second often means "force".
    if (signal !== 'SIGINT' || !process.stdin.isTTY) {
      child.kill(signal);
    }
  };
  SIGNALS.forEach(signal => process.on(signal, forward));
  try {
    const [code, signal] = (await once(child, 'exit')) as [
      number,
      NodeJS.Signals | null,
    ];
    return signal
      ? {
          code: 128 + constants.signals[signal],
          message: `${program} was ended by ${signal}.`,
          started: true,
        }
      : {
          code,
          message: `${program} exited with status ${code}.`,
          started: true,
        };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOENT'
      ? { code: 127, message: `${program} was not found.`, started: false }
      : {
          code: 126,
          message: `${program} could not be started (${code}).`,
          started: false,
        };
  } finally {
    SIGNALS.forEach(signal => process.off(signal, forward));
  }
}
