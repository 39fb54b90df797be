import {
  ToolError,
  type ToolSession,
} from 'backstage-plugin-data-refresh-node';
import { map } from 'lodash';
import type { WatchedSource } from '../../query/sources/Source';
import type { SourceContext } from '../../refresh/SourceContext';
import {
  findDueTargets,
  findListed,
} from '../../verdict/dashboards/findListed';
import { sendCommands } from './command';
import { pollTarget } from './pollTarget';
import { ToolConnection, ToolFault } from './ToolConnection';
import { ToolLease } from './ToolLease';
import { ToolOutage } from './ToolOutage';
import { waitFor } from './waitFor';

/** How many targets are polled at once, so that a hanging target holds up no other. */
const PARALLEL = 6;

type ToolTarget = { target: unknown; title: string };
type SessionUse<T> = (session: ToolSession<unknown>) => Promise<T>;

/** Talks to one tool, for as long as this replica holds the source's lease. */
class Watcher {
  private readonly lease: ToolLease;
  private readonly connection: ToolConnection;
  private readonly outage: ToolOutage;
  private readonly busy = new Map<string, Promise<void>>();
  private listings = 0;
  private looking?: Promise<void>;
  private wanted = false;

  constructor(
    private readonly context: SourceContext,
    private readonly source: WatchedSource,
    private readonly signal: AbortSignal,
  ) {
    this.connection = new ToolConnection(context, source, signal);
    this.outage = new ToolOutage(context, source.name);
    this.lease = new ToolLease(context, source.name, () =>
      this.connection.forgetSession(),
    );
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
    await this.lease.release();
  }

  private async look(): Promise<void> {
    while (this.wanted && !this.signal.aborted) {
      this.wanted = false;
      const held = await this.lease.hold();
      if (!held || held.successor) {
        // Calls in flight end first, or the successor could start a run a second time.
        if (held?.successor && this.busy.size + this.listings === 0) {
          await this.lease.release(held.successor);
        }
        return;
      }
      const { db, clock } = this.context;
      for (const target of await findDueTargets(
        db,
        this.source.name,
        clock(),
        10 * PARALLEL,
      )) {
        if (
          this.connection.hasBudget &&
          this.busy.size < PARALLEL &&
          !this.busy.has(target)
        ) {
          this.begin(target);
        }
      }
    }
  }

  private begin(target: string): void {
    const done = this.poll(target)
      .finally(() => this.busy.delete(target))
      .then(
        () => this.wake(),
        error =>
          this.context.logger.error(
            `Could not follow a target of source ${this.source.name}`,
            error,
          ),
      );
    this.busy.set(target, done);
  }

  private async poll(json: string): Promise<void> {
    const target = JSON.parse(json);
    const listed = await findListed(this.context.db, {
      source: this.source.name,
      target,
    });
    const statuses = map(listed, 'status').filter(each => each.pollAt !== null);
    if (statuses.some(status => status.pollAt! <= this.context.clock())) {
      await sendCommands(this.context, this.connection, target, statuses);
      await pollTarget(
        this.context,
        this.connection,
        this.outage,
        target,
        statuses,
      );
    }
  }

  async holds(): Promise<boolean> {
    return (
      !this.signal.aborted && (await this.lease.hold())?.successor === null
    );
  }

  /** Takes the lease over first, since a second sign-in could end the holder's session. */
  async call<T>(use: SessionUse<T>): Promise<T> {
    this.listings++;
    try {
      if (!(await waitFor(() => this.lease.holdOrAsk()))) {
        throw new ToolFault(
          new ToolError('unreachable', 'The tool did not answer in time.'),
          true,
        );
      }
      return await this.connection.call(use);
    } finally {
      this.listings--;
    }
  }
}

/** Follows every watched source. */
export class Watchers {
  private readonly stopping = new AbortController();
  private readonly watchers = new Map<string, Watcher>();

  constructor(context: SourceContext) {
    for (const source of context.sources.values()) {
      if (source.kind === 'watched') {
        this.watchers.set(
          source.name,
          new Watcher(context, source, this.stopping.signal),
        );
      }
    }
  }

  /** Rejects with a {@link ToolFault} if the tool does not answer. */
  listTargets(source: string): Promise<ToolTarget[]> {
    return this.call(source, session => session.listTargets());
  }

  /** Rejects with a {@link ToolFault} if the tool does not answer. */
  call<T>(source: string, use: SessionUse<T>): Promise<T> {
    return this.watchers.get(source)!.call(use);
  }

  /** Whether this replica is the one that talks to a source's tool. */
  holds(source: string): Promise<boolean> {
    return this.watchers.get(source)!.holds();
  }

  /** Starts on whatever is due, without waiting for any tool. */
  wake(): void {
    this.watchers.forEach(watcher => watcher.wake());
  }

  async idle(): Promise<void> {
    await Promise.all(
      [...this.watchers.values()].map(watcher => watcher.idle()),
    );
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(
      [...this.watchers.values()].map(watcher => watcher.release()),
    );
  }
}
