import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

// eslint-disable-next-line no-restricted-syntax -- the trials run only from source
const SCRIPT = join(__dirname, '../../../../scripts/interop/trino/serve.js');

/** A throw-away Trino with the `tpch` catalog. */
export class TrinoServer implements AsyncDisposable {
  /** Gives what the machine lacks, if it cannot run one. */
  static async start(): Promise<TrinoServer | string> {
    const child = fork(SCRIPT, { execArgv: [] });
    const exited = once(child, 'exit');
    const [{ env, needs }] = await Promise.race([
      once(child, 'message'),
      exited.then(() => Promise.reject(new Error('Trino did not start'))),
    ]);
    if (needs) {
      child.disconnect();
      return needs;
    }
    return new TrinoServer(env.TRINO_URL, child, exited);
  }

  private constructor(
    readonly url: string,
    private readonly child: ChildProcess,
    private readonly exited: Promise<unknown>,
  ) {}

  async [Symbol.asyncDispose](): Promise<void> {
    this.child.kill();
    await this.exited;
  }
}
