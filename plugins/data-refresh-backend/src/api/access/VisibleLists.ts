import type { ConditionalPolicyDecision } from '@backstage/plugin-permission-common';
import { LRUCache } from 'lru-cache';
import { getCatalogDigest } from '../../catalog/CatalogDigest';
import type { Context } from '../../platform/Context';
import { MINUTE, SECOND, steady } from '../../platform/time';

/**
 * Bounds what the digest misses, as when the catalog cannot be read. With the
 * ten seconds that decisions hold a list, that makes five minutes.
 */
const KEPT_FOR = 5 * MINUTE - 10 * SECOND;
/** About 100 MB. */
const MAX_REFS = 1_000_000;

interface List {
  /** The decision and the state of the catalog that gave it. */
  basis: string;
  refs: Promise<ReadonlySet<string>>;
}

/**
 * The dashboards that each user's conditions match. Listing thousands takes the
 * catalog a second, so a list is kept while the conditions and the entities stay the same.
 */
export class VisibleLists {
  private readonly lists: LRUCache<string, List>;

  constructor(private readonly context: Pick<Context, 'db' | 'clock'>) {
    this.lists = new LRUCache({
      maxSize: MAX_REFS,
      ttl: KEPT_FOR,
      ttlResolution: 0,
      noUpdateTTL: true,
      perf: { now: steady(context.clock) },
    });
  }

  /**
   * Users never share a list, even with equal conditions: the catalog asks
   * the policy again as it lists, and may be given others.
   */
  async get(
    user: string,
    { conditions }: ConditionalPolicyDecision,
    list: () => Promise<ReadonlySet<string>>,
  ): Promise<ReadonlySet<string>> {
    const { lists } = this;
    const basis = JSON.stringify([
      conditions,
      await getCatalogDigest(this.context.db),
    ]);
    const kept = lists.get(user);
    if (kept?.basis === basis) {
      return kept.refs;
    }

    const made = { basis, refs: list() };
    lists.delete(user);
    lists.set(user, made, { size: 1 });
    const refs = await made.refs.catch(error => {
      lists.delete(user);
      throw error;
    });
    if (lists.peek(user) === made) {
      // Only a new value is given a new size.
      lists.set(user, { ...made }, { size: 1 + refs.size });
    }
    return refs;
  }

  forget(user: string): void {
    this.lists.delete(user);
  }

  dropExpired(): void {
    this.lists.purgeStale();
  }
}
