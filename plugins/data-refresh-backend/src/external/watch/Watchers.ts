import { randomUUID } from 'node:crypto';
import type { Knex } from 'knex';
import { uniq } from 'lodash';
import type { Context } from '../../platform/Context';
import type { Row } from '../../platform/database/Table';
import type { WatchedSource } from '../../query/sources/Source';
import { statusTable } from '../../verdict/status/Status';
import { SECOND } from '../../platform/time';
import { sendCommands } from './command';
import { pollTarget } from './pollTarget';
import { answerForTargets } from './targets';
import { keepFault, ToolConnection } from './ToolConnection';

const LEASE = 30 * SECOND;
/** Targets in hand at once, so that one that hangs holds up no other. */
const PARALLEL = 6;

/** Talks to one tool, for as long as this replica holds the source's lease. */
class Watcher {
  private readonly token = randomUUID();
  private readonly connection: ToolConnection;
  private readonly busy = new Map<string, Promise<void>>();
  private heldUntil = 0;
  private looking?: Promise<void>;
  private wanted = false;

  constructor(
    private readonly context: Context,
    private readonly source: WatchedSource,
    private readonly signal: AbortSignal,
  ) {
    this.connection = new ToolConnection(context, source, signal);
  }

  wake(): void {
    this.wanted = true;
    this.looking ??= this.look()
      .catch(error =>
        this.context.logger.error(
          `Could not watch source ${this.source.name}`,
          error,
        ),
      )
      .finally(() => (this.looking = undefined));
  }

  async idle(): Promise<void> {
    while (this.looking || this.busy.size > 0) {
      await Promise.all([this.looking, ...this.busy.values()]);
    }
  }

  async release(): Promise<void> {
    await this.idle();
    await this.context
      .db('source_state')
      .where({ source: this.source.name, watcher: this.token })
      .update({ watcher_until: 0 });
  }

  private async look(): Promise<void> {
    while (this.wanted && !this.signal.aborted) {
      this.wanted = false;
      if (!(await this.hold())) {
        return;
      }
      this.begin('', () => this.listTargets(), false);
      for (const target of await this.dueTargets()) {
        if (this.connection.hasBudget && this.busy.size <= PARALLEL) {
          this.begin(target, () => this.poll(target), true);
        }
      }
    }
  }

  private begin(
    key: string,
    work: () => Promise<void>,
    lookAgain: boolean,
  ): void {
    if (!this.busy.has(key)) {
      const done = work().then(
        () => lookAgain,
        error =>
          this.context.logger.error(
            `Could not follow a target of source ${this.source.name}`,
            error,
          ),
      );
      this.busy.set(
        key,
        done.then(again => {
          this.busy.delete(key);
          return again ? this.wake() : undefined;
        }),
      );
    }
  }

  /** One replica does all the talking, so that there is one sign-in and one budget, and no token is stored. */
  private async hold(): Promise<boolean> {
    const { db, clock } = this.context;
    const { name: source } = this.source;
    const now = clock();
    if (now < this.heldUntil - LEASE / 2) {
      return true;
    }
    await db('source_state').insert({ source }).onConflict('source').ignore();
    const claim = { watcher: this.token, watcher_until: now + LEASE };
    let held = await db('source_state')
      .where({ source, watcher: this.token })
      .update(claim);
    if (!held) {
      this.connection.forgetSession();
      held = await db('source_state')
        .where({ source })
        .whereRaw('coalesce(watcher_until, 0) <= ?', [now])
        .update(claim);
    }
    this.heldUntil = held ? claim.watcher_until : 0;
    return held > 0;
  }

  /** Those with a run in flight go first: someone may be waiting. */
  private async dueTargets(): Promise<string[]> {
    const targets: string[] = await this.selectWatched()
      .where('poll_at', '<=', this.context.clock())
      .orderByRaw('active_run_id is null, poll_at')
      .limit(10 * PARALLEL)
      .pluck('target');
    return uniq(targets);
  }

  private selectWatched(): Knex.QueryBuilder {
    return this.context
      .db('status')
      .join('dashboards', 'id', 'dashboard_id')
      .where({ source: this.source.name })
      .whereNotNull('poll_at');
  }

  private async poll(json: string): Promise<void> {
    const rows: Row[] = await this.selectWatched()
      .where({ target: json })
      .select('status.*');
    const statuses = rows.map(statusTable.fromRow);
    if (statuses.some(status => status.pollAt! <= this.context.clock())) {
      await sendCommands(
        this.context,
        this.connection,
        JSON.parse(json),
        statuses,
      );
      await pollTarget(
        this.context,
        this.connection,
        JSON.parse(json),
        statuses,
      );
    }
  }

  private listTargets(): Promise<void> {
    return answerForTargets(this.context, this.source.name, () =>
      this.connection
        .call(session => session.listTargets())
        .then(
          targets => ({ targets }),
          thrown => ({ targets: [], error: keepFault(thrown).error.message }),
        ),
    );
  }
}

/** Follows every watched source. */
export class Watchers {
  private readonly stopping = new AbortController();
  private readonly watchers: Watcher[];

  constructor(context: Context) {
    this.watchers = [...context.sources.values()].flatMap(source =>
      source.kind === 'watched'
        ? new Watcher(context, source, this.stopping.signal)
        : [],
    );
  }

  /** Starts on whatever is due, without waiting for any tool. */
  wake(): void {
    this.watchers.forEach(watcher => watcher.wake());
  }

  async idle(): Promise<void> {
    await Promise.all(this.watchers.map(watcher => watcher.idle()));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.watchers.map(watcher => watcher.release()));
  }
}
