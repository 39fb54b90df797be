import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import { stringifyEntityRef } from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import {
  AuthorizeResult,
  type PolicyDecision,
} from '@backstage/plugin-permission-common';
import { LRUCache } from 'lru-cache';
import { DASHBOARD_FILTER, REF_FIELDS } from '../dashboards/catalogQuery';
import { SECOND, type Clock } from '../time';
import type { Caller } from './Caller';

const CACHED_FOR = 10 * SECOND;

/** Turns a decision on `catalog.entity.read` into the dashboards a caller sees. */
export class Visibility {
  private readonly cache: LRUCache<string, Set<string>, BackstageCredentials>;

  constructor(catalog: CatalogService, clock: Clock) {
    this.cache = new LRUCache({
      max: 200,
      ttl: CACHED_FOR,
      ttlResolution: 0,
      perf: { now: clock },
      ignoreFetchAbort: true,
      // Only the catalog can evaluate its conditions, so it is asked as the user.
      async fetchMethod(_key, _stale, { context: credentials }) {
        const refs = new Set<string>();
        const query = { filter: DASHBOARD_FILTER, fields: REF_FIELDS };
        for await (const page of catalog.streamEntities(query, {
          credentials,
        })) {
          page.forEach(entity => refs.add(stringifyEntityRef(entity)));
        }
        return refs;
      },
    });
  }

  async refsOf(
    callerRef: string,
    credentials: BackstageCredentials,
    decision: PolicyDecision,
  ): Promise<Caller['visible']> {
    if (decision.result !== AuthorizeResult.CONDITIONAL) {
      return decision.result === AuthorizeResult.ALLOW ? 'all' : new Set();
    }
    const key = JSON.stringify([callerRef, decision.conditions]);
    return this.cache.forceFetch(key, { context: credentials });
  }
}
