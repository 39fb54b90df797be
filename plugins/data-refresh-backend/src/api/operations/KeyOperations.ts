import type { DiscoveryService } from '@backstage/backend-plugin-api';
import { ConflictError, NotFoundError } from '@backstage/errors';
import type {
  Key,
  KeyBody,
  NewKey,
  Page,
} from 'backstage-plugin-data-refresh-common';
import { intersection } from 'lodash';
import {
  createKey,
  getKeys,
  MAX_KEYS,
  revokeKey,
  toKey,
  type KeyRecord,
} from '../../platform/keys';
import { originOf } from '../../query/sources/Source';
import { getSnapshots } from '../../refresh/snapshots/Snapshot';
import type { SourceContext } from '../../refresh/SourceContext';
import type { Listed } from '../../verdict/dashboards/findListed';
import { getDatasets } from '../../verdict/dashboards/versions';
import type { Caller } from '../access/Caller';

/** Makes, lists and revokes a dashboard's keys. */
export class KeyOperations {
  constructor(
    private readonly context: SourceContext,
    private readonly discovery: DiscoveryService,
  ) {}

  async list(caller: Caller, entityRef: string): Promise<Page<Key>> {
    const { db } = this.context;
    const { dashboard } = await caller.require(entityRef, 'manage');
    return {
      items: (await getKeys(db, dashboard.id)).map(toKey),
      pageInfo: {},
    };
  }

  create(
    caller: Caller,
    entityRef: string,
    { purpose }: KeyBody,
  ): Promise<NewKey> {
    const { db, clock, sources } = this.context;
    return this.mutate(
      caller,
      { actionType: 'create', entityRef, purpose },
      async listed => {
        const { id: dashboardId, source, claimed, location } = listed.dashboard;
        const origin = originOf(sources, source ?? '');
        if (purpose === 'data') {
          // A key must give nobody more than its maker has.
          await caller.require(entityRef, { read: [origin] });
        }
        if (
          (purpose === 'ping' || purpose === 'report') &&
          listed.status.kind !== 'pushed'
        ) {
          throw new ConflictError(
            `A ${purpose} key is for an entity with source: push.`,
          );
        }
        if ((await getKeys(db, dashboardId)).length >= MAX_KEYS) {
          throw new ConflictError(
            `${entityRef} has ${MAX_KEYS} keys. Revoke one first.`,
          );
        }

        const trustedWith =
          purpose === 'data' && origin.restricted ? [origin.source] : [];
        const { record, secret } = await createKey(db, {
          dashboardId,
          purpose,
          trustedWith,
          claimLocation: claimed ? location : null,
          createdBy: caller.ref,
          createdAt: clock(),
        });
        await this.note(caller, 'Made', record);
        return {
          ...toKey(record),
          key: secret,
          url: await this.urlOf(listed, record, secret),
        };
      },
    );
  }

  revoke(caller: Caller, entityRef: string, id: string): Promise<Key> {
    return this.mutate(
      caller,
      { actionType: 'revoke', entityRef, id },
      async ({ dashboard }) => {
        const record = await revokeKey(this.context.db, dashboard.id, id);
        if (!record) {
          throw new NotFoundError(`${entityRef} has no key ${id}.`);
        }
        await this.note(caller, 'Revoked', record);
        return toKey(record);
      },
    );
  }

  private async urlOf(
    { status }: Listed,
    { purpose }: KeyRecord,
    secret: string,
  ): Promise<string> {
    const base = await this.discovery.getExternalBaseUrl('data-refresh');
    if (purpose !== 'data') {
      return (
        base +
        {
          badge: `/badge/${secret}.svg`,
          status: `/status/${secret}`,
          ping: `/ping/${secret}`,
          report: '/keyed/reports',
        }[purpose]
      );
    }
    const { db } = this.context;
    const [declared] = status.invalid ? [[]] : await getDatasets(db, [status]);
    const names = declared.map(({ name }) => name);
    const served = (await getSnapshots(db, [status.servedRunId])).map(
      ({ dataset }) => dataset,
    );
    // A dataset that was just added or renamed has no data until the next good run.
    const [first = 'main'] = [
      ...intersection(names, served),
      ...served,
      ...names,
    ];
    return `${base}/keyed/data/${encodeURIComponent(first)}`;
  }

  private note(
    caller: Caller,
    verb: string,
    { dashboardId, purpose, hint }: KeyRecord,
  ): Promise<void> {
    const text = `${verb} the ${purpose} key that ends in ${hint}.`;
    return caller.record({
      kind: 'key',
      dashboardId,
      text,
    });
  }

  private mutate<T>(
    caller: Caller,
    meta: Record<string, string>,
    action: (listed: Listed) => Promise<T>,
  ): Promise<T> {
    return caller.audited('key-mutate', meta, async () =>
      action(await caller.require(meta.entityRef, 'manage')),
    );
  }
}
