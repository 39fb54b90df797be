import { readdir, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { merge } from 'lodash';
import { Portal, type PortalOptions } from '../../rig/Portal';
import { HOUR } from './Clock';
import { kill, listProcesses } from './processes';

const LAUNCH_ATTEMPTS = 12;

/** A backend under a supervisor, which starts it again after it is killed. */
export class Replica implements AsyncDisposable {
  portal!: Portal;
  /** Neither stopped, frozen nor on its way back up. */
  available = false;
  /** How often it was found to have ended by itself. */
  crashes = 0;
  private earlierLog = '';

  constructor(
    readonly index: number,
    private readonly folder: string,
  ) {}

  /** Starts it for the first time, or after it has ended, as another version. */
  async start(options: PortalOptions): Promise<void> {
    if (this.portal) {
      this.earlierLog = await this.log();
      await this.portal[Symbol.asyncDispose]();
    }
    await this.ageLeftovers();
    const backend = { workingDirectory: this.folder };
    const config = merge({ backend }, options.config);
    this.portal = await Portal.start({ ...options, config });
    this.available = true;
  }

  async log(): Promise<string> {
    return this.earlierLog + (await this.portal.log());
  }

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
    await this.end('SIGKILL');
    await this.relaunch(signal, LAUNCH_ATTEMPTS);
    this.available = true;
  }

  async end(signal: 'SIGTERM' | 'SIGKILL'): Promise<void> {
    this.available = false;
    this.crashes += Number(!this.portal.running);
    await this.portal.end(signal);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.portal?.[Symbol.asyncDispose]();
  }

  /** The plugin deletes what a killed replica left once that is half an hour old, and files go by real time. */
  private async ageLeftovers(): Promise<void> {
    const longAgo = new Date(Date.now() - HOUR);
    for (const name of await readdir(this.folder)) {
      await utimes(join(this.folder, name), longAgo, longAgo);
    }
  }

  /** It cannot start while the database is down or full. */
  private async relaunch(signal: AbortSignal, attempts: number): Promise<void> {
    signal.throwIfAborted();
    await this.ageLeftovers();
    await this.portal
      .launch()
      .catch(error =>
        attempts > 1
          ? this.relaunch(signal, attempts - 1)
          : Promise.reject(error),
      );
  }
}
