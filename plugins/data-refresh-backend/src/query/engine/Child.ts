import { fork, type ChildProcess } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';
import { dirname } from 'node:path';
import { pick } from 'lodash';
import type { Progress } from './Engine';
import {
  STOP_GRACE_MS,
  type ChildMessage,
  type Job,
  type JobOutcome,
  type ParentMessage,
} from './protocol';
import { watchLimits } from './watchLimits';

// The backend's environment holds the credentials of every source.
const INHERITED_VARIABLES = [
  'PATH',
  'TMPDIR',
  'TEMP',
  'TMP',
  'SystemRoot',
  'LD_LIBRARY_PATH',
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_DIR',
  'SSL_CERT_FILE',
];

/** Forks the worker: TypeScript in a monorepo, the build once installed. */
function launchChild(variables: readonly string[]): ChildProcess {
  const worker =
    require.resolve('backstage-plugin-data-refresh-backend/worker');
  const child = fork(worker, {
    execArgv: worker.endsWith('.ts')
      ? ['--require', '@backstage/cli/config/nodeTransform.cjs']
      : [],
    // From here the transform above resolves, wherever the backend was started.
    cwd: dirname(worker),
    env: { ...pick(process.env, INHERITED_VARIABLES, variables), TZ: 'UTC' },
    // A driver's output could hold secrets, so it never goes straight to the log.
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  // The portal's requests get the processor before a refresh does.
  if (child.pid) {
    setPriority(
      child.pid,
      Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL),
    );
  }
  return child;
}

const STDERR_TAIL_LENGTH = 8_000;

export interface JobOptions {
  signal: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** The parent's handle on one child process, which does one job at a time. */
export class Child {
  private readonly process: ChildProcess;
  /** Resolves to an account of how the process ended. */
  private readonly ended: Promise<string>;
  private spent = false;
  /** The outcome of any job, once the process has ended. */
  private loss?: JobOutcome;
  private settle?: (outcome: JobOutcome) => void;

  /** `variables` names what it inherits beyond what every child does. */
  constructor(variables: readonly string[] = []) {
    this.process = launchChild(variables);
    let stderr = '';
    this.process.stderr?.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-STDERR_TAIL_LENGTH);
    });
    this.ended = new Promise(resolve => {
      this.process.on('error', error => resolve(String(error)));
      this.process.on('close', (code, signal) =>
        resolve(`It ended with ${signal ?? `code ${code}`}\n${stderr}`.trim()),
      );
    });
    // Once, since a race with `ended` would keep every job's outcome in memory.
    this.ended.then(message => {
      this.loss = { ok: false, failure: { class: 'lost', message } };
      this.settle?.(this.loss);
    });
  }

  get reusable(): boolean {
    return !this.spent && this.process.connected;
  }

  /** Once this settles, the child no longer writes to the job's folder. */
  async run(job: Job, options: JobOptions): Promise<JobOutcome> {
    options.signal.throwIfAborted();
    const { promise, resolve } = Promise.withResolvers<JobOutcome>();
    this.settle = resolve;
    const stop = (): void => void this.stop();
    options.signal.addEventListener('abort', stop);
    // The TypeScript transform sends messages of its own on this channel.
    this.process.on('message', (message: ChildMessage) => {
      if (message.type === 'progress' || message.type === 'outcome') {
        message.progress.forEach(each => options.onProgress?.(each));
      }
      if (message.type === 'outcome') {
        this.spent ||= !message.reusable;
        resolve(message.outcome);
      }
    });
    const stopWatching = watchLimits(this.process.pid!, job, message => {
      // Kill at once, or the child could take all of the machine's memory.
      this.spent = true;
      this.process.kill('SIGKILL');
      resolve({ ok: false, failure: { class: 'too_large', message } });
    });
    try {
      if (this.loss) {
        resolve(this.loss);
      }
      this.send(job);
      const outcome = await promise;
      if (this.spent) {
        await this.stop();
      }
      options.signal.throwIfAborted();
      return outcome;
    } finally {
      stopWatching();
      options.signal.removeEventListener('abort', stop);
      this.process.removeAllListeners('message');
    }
  }

  /** Asks before killing, so that the child can cancel its statement on the server. */
  async stop(): Promise<void> {
    this.spent = true;
    this.send({ type: 'stop' });
    const kill = setTimeout(() => this.process.kill('SIGKILL'), STOP_GRACE_MS);
    await this.ended;
    clearTimeout(kill);
  }

  private send(message: ParentMessage): void {
    // A closed channel means that the process has ended, which `ended` reports.
    this.process.send?.(message, () => {});
  }
}
