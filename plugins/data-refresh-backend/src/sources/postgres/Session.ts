import type { Client } from 'pg';
import { openClient } from './openClient';
import type { PostgresSettings } from './postgresSettings';

const IDLE_MS = 1000;
/** So that a password or a role's settings that have changed take effect soon. */
const REUSED_FOR_MS = 60_000;

/**
 * A connection to a source. Signing in costs more than a small query, so one
 * that a run leaves in good order waits a moment for the child's next run.
 */
export class Session {
  private static spare?: Session;

  static async open(
    settings: PostgresSettings,
    timeoutMs: number,
  ): Promise<Session> {
    const key = JSON.stringify(settings);
    const { spare } = Session;
    if (spare?.key === key && (await spare.resume())) {
      return spare;
    }
    await spare?.end();
    return new Session(key, await openClient(settings, timeoutMs));
  }

  private readonly openedAt = performance.now();
  private idle?: NodeJS.Timeout;

  private constructor(
    private readonly key: string,
    readonly client: Client,
  ) {}

  /** Ends its transaction, and with it every lock, before it waits. */
  async release(): Promise<void> {
    if (
      performance.now() - this.openedAt < REUSED_FOR_MS &&
      (await this.ran('ROLLBACK'))
    ) {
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

  /** Forgets what the last run's queries left behind, which also shows that it still works. */
  private resume(): Promise<boolean> {
    this.stopWaiting();
    return this.ran('DISCARD ALL');
  }

  private stopWaiting(): void {
    clearTimeout(this.idle);
    if (Session.spare === this) {
      Session.spare = undefined;
    }
  }

  private ran(statement: string): Promise<boolean> {
    return this.client.query(statement).then(
      () => true,
      () => false,
    );
  }
}
