import { readdir, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { Portal, type PortalOptions } from '../../rig/Portal';
import { HOUR } from './Clock';
import { kill, listProcesses } from './processes';

const LAUNCH_ATTEMPTS = 5;

/** A backend under a supervisor, which starts it again after it is killed. */
export class Replica implements AsyncDisposable {
  static async start(folder: string, options: PortalOptions): Promise<Replica> {
    const config = {
      ...options.config,
      backend: { workingDirectory: folder, logger: { level: 'info' } },
    };
    return new Replica(await Portal.start({ ...options, config }), folder);
  }

  /** Neither frozen nor on its way back up. */
  available = true;
  /** How often it was found to have ended by itself. */
  crashes = 0;

  private constructor(
    readonly portal: Portal,
    private readonly folder: string,
  ) {}

  async children(): Promise<number[]> {
    return (await listProcesses())
      .filter(({ parent }) => parent === this.portal.pid)
      .map(({ pid }) => pid);
  }

  async freezeWhile(time: Promise<void>): Promise<void> {
    const { pid } = this.portal;
    this.available = false;
    kill(pid, 'SIGSTOP');
    await time.finally(() => kill(pid, 'SIGCONT'));
    this.available = true;
  }

  async killAndRelaunch(signal: AbortSignal): Promise<void> {
    this.available = false;
    await this.end('SIGKILL');
    await this.relaunch(signal, LAUNCH_ATTEMPTS);
    this.available = true;
  }

  async end(signal: 'SIGTERM' | 'SIGKILL'): Promise<void> {
    this.crashes += Number(!this.portal.running);
    await this.portal.end(signal);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.portal[Symbol.asyncDispose]();
  }

  /** It cannot start while the database is down. */
  private async relaunch(signal: AbortSignal, attempts: number): Promise<void> {
    signal.throwIfAborted();
    // The plugin deletes what a killed replica left once that is half an hour
    // old. Files go by real time, so they are aged here.
    const longAgo = new Date(Date.now() - HOUR);
    for (const name of await readdir(this.folder)) {
      await utimes(join(this.folder, name), longAgo, longAgo);
    }
    await this.portal
      .launch()
      .catch(error =>
        attempts > 1
          ? this.relaunch(signal, attempts - 1)
          : Promise.reject(error),
      );
  }
}
