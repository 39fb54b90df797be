import type { Client } from 'pg';
import { openClient } from './openClient';
import type { DatabaseSettings } from '../../sources/databaseSettings';

const IDLE_MS = 1000;
const RESET_TIMEOUT_MS = 2000;
/** So that a password or a role's settings that have changed take effect soon. */
const REUSED_FOR_MS = 60_000;

/**
 * A connection to a source. Signing in costs more than a small query, so a
 * clean connection is kept briefly for the child's next run.
 */
export class Session {
  private static spare?: Session;

  static async open(
    settings: DatabaseSettings,
    timeoutMs: number,
  ): Promise<Session> {
    const key = JSON.stringify(settings);
    const { spare } = Session;
    if (spare?.key === key) {
      spare.stopWaiting();
      return spare;
    }
    // Not awaited, so that another source cannot delay this run.
    spare?.end();
    return new Session(key, await openClient(settings, timeoutMs));
  }

  private readonly openedAt = performance.now();
  private idle?: NodeJS.Timeout;

  private constructor(
    private readonly key: string,
    readonly client: Client,
  ) {
    client.on('error', () => this.stopWaiting());
  }

  /** Resets the connection and keeps it for the next run. */
  async release(): Promise<void> {
    const fit =
      performance.now() - this.openedAt < REUSED_FOR_MS &&
      (await this.ran('ROLLBACK')) &&
      (await this.ran('DISCARD ALL'));
    if (fit) {
      Session.spare = this;
      this.idle = setTimeout(() => this.end(), IDLE_MS).unref();
    } else {
      await this.end();
    }
  }

  end(): Promise<void> {
    this.stopWaiting();
    return this.client.end();
  }

  private stopWaiting(): void {
    clearTimeout(this.idle);
    if (Session.spare === this) {
      Session.spare = undefined;
    }
  }

  private ran(text: string): Promise<boolean> {
    const query = { text, query_timeout: RESET_TIMEOUT_MS };
    return this.client.query(query).then(
      () => true,
      () => false,
    );
  }
}
