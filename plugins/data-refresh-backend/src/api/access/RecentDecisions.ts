import { noop, remove } from 'lodash';
import { LRUCache } from 'lru-cache';
import type { Context } from '../../platform/Context';
import { SECOND, steady, type Clock } from '../../platform/time';
import { Decisions, type Credentials, type PolicyServices } from './Decisions';
import { VisibleLists } from './VisibleLists';

/** How long what a user is shown may rest on the policy's earlier answers. */
const REMEMBERED_FOR = 10 * SECOND;
/** An idle page polls after 60 seconds. Decisions that are made this long after the last poll are still valid then. */
const RENEWED_AFTER = 53 * SECOND;

interface Remembered {
  decisions: Decisions;
  /** Resolves when their groups, and the dashboards that they see, are known. */
  ready: Promise<unknown>;
  used: boolean;
}

function keyOf({ principal, expiresAt }: Credentials): string {
  return JSON.stringify([principal, expiresAt]);
}

/**
 * Remembers each user's decisions briefly. Those that a request has used are made
 * once more, just before an idle page's next poll, so that the poll need not wait.
 */
export class RecentDecisions {
  private readonly clock: Clock;
  private readonly lists: VisibleLists;
  private readonly remembered: LRUCache<string, Remembered>;
  /** Each user's latest credentials, by their ref. They are never stored. */
  private readonly signIns = new LRUCache<string, Credentials>({ max: 10_000 });
  private readonly renewals: { dueAt: number; earlier: Decisions }[] = [];

  constructor(
    context: Pick<Context, 'db' | 'clock'>,
    private readonly services: PolicyServices,
  ) {
    this.clock = steady(context.clock);
    this.lists = new VisibleLists(context);
    this.remembered = new LRUCache({
      max: 1000,
      ttl: REMEMBERED_FOR,
      ttlResolution: 0,
      perf: { now: this.clock },
    });
  }

  fresh(credentials: Credentials): Decisions {
    return new Decisions(this.services, this.lists, credentials);
  }

  async recent(credentials: Credentials): Promise<Decisions> {
    const found =
      this.remembered.get(keyOf(credentials)) ?? this.remember(credentials);
    await found.ready;
    if (!found.used) {
      found.used = true;
      if (credentials.principal.type === 'user') {
        this.signIns.set(
          credentials.principal.userEntityRef.toLowerCase(),
          credentials,
        );
      }
      const dueAt = this.clock() + RENEWED_AFTER;
      this.renewals.push({ dueAt, earlier: found.decisions });
    }
    return found.decisions;
  }

  /**
   * Asks the policy anew which of some entities a user may see. Backstage allows that
   * only with the user's own token, so there is no answer once their last has expired.
   */
  async seenNowBy(
    userRef: string,
    entityRefs: string[],
  ): Promise<ReadonlySet<string> | undefined> {
    const credentials = this.signIns.get(userRef);
    if (
      !credentials ||
      (credentials.expiresAt?.getTime() ?? Infinity) <= Date.now()
    ) {
      this.signIns.delete(userRef);
      return undefined;
    }
    return this.fresh(credentials)
      .consentsOn(entityRefs)
      .then(
        consents =>
          new Set(entityRefs.filter((_, index) => consents[index].see)),
        () => undefined,
      );
  }

  /** Makes the decisions that are due. If that fails, the next request asks for itself. */
  async renew(): Promise<void> {
    this.remembered.purgeStale();
    this.lists.dropExpired();
    const now = this.clock();
    await Promise.all(
      remove(this.renewals, ({ dueAt }) => dueAt <= now).map(({ earlier }) => {
        const { ready, decisions } = this.remember(earlier.credentials);
        return ready.then(() => decisions.askAhead(earlier)).catch(noop);
      }),
    );
  }

  /** Their age counts from the moment of asking, however long the answers take. */
  private remember(credentials: Credentials): Remembered {
    const key = keyOf(credentials);
    const decisions = this.fresh(credentials);
    const ready = Promise.all([decisions.ownershipRefs(), decisions.visible()]);
    // A policy or catalog that fails to answer leaves nothing to remember.
    ready.catch(() => this.remembered.delete(key));
    const remembered = { decisions, ready, used: false };
    this.remembered.set(key, remembered);
    return remembered;
  }
}
