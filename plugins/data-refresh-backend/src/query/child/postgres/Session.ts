import type { Client, Connection } from 'pg';
import type { DatabaseSettings } from '../../sources/databaseSettings';
import { openClient } from './openClient';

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
      performance.now() - this.openedAt < REUSED_FOR_MS && (await this.reset());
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

  /** In one round trip, so that a pooler gives both statements to the same server. */
  private reset(): Promise<boolean> {
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const timer = setTimeout(resolve, RESET_TIMEOUT_MS, false);
    this.client.query({
      submit(connection: Connection): void {
        connection.stream.cork();
        for (const text of ['ROLLBACK', 'DISCARD ALL']) {
          connection.parse({ name: '', text, types: [] }, true);
          connection.bind({}, true);
          connection.execute({}, true);
        }
        connection.sync();
        connection.stream.uncork();
      },
      handleCommandComplete(): void {},
      handleError: (): void => resolve(false),
      handleReadyForQuery: (): void => resolve(true),
    });
    return promise.finally(() => clearTimeout(timer));
  }
}
