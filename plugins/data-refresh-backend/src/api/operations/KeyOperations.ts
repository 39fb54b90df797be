import type { DiscoveryService } from '@backstage/backend-plugin-api';
import { ConflictError, NotFoundError } from '@backstage/errors';
import type {
  Key,
  KeyBody,
  NewKey,
  Page,
} from 'backstage-plugin-data-refresh-common';
import type { Caller } from '../access/Caller';
import { recordActivity } from '../../platform/activity';
import type { Listed } from '../../verdict/board/BoardView';
import type { Context } from '../../platform/Context';
import { getDatasets } from '../../verdict/dashboards/versions';
import {
  createKey,
  getKeys,
  revokeKey,
  toKey,
  type KeyRecord,
} from '../../platform/keys';
import { originOf } from '../../query/sources/Source';
import { requireDashboard } from './authorize';

const MAX_KEYS = 50;

/** Makes, lists and revokes a dashboard's keys. */
export class KeyOperations {
  constructor(
    private readonly context: Context,
    private readonly discovery: DiscoveryService,
  ) {}

  async list(caller: Caller, entityRef: string): Promise<Page<Key>> {
    const { db } = this.context;
    const { dashboard } = await requireDashboard(
      db,
      caller,
      entityRef,
      'manage',
    );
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
        const { id: dashboardId, source } = listed.dashboard;
        const origin = originOf(sources, source ?? '');
        if (purpose === 'data') {
          // A key must give nobody more than its maker has.
          await requireDashboard(db, caller, entityRef, { read: [origin] });
        }
        if (
          (purpose === 'ping' || purpose === 'report') &&
          listed.status.kind !== 'pushed'
        ) {
          throw new ConflictError(
            `A ${purpose} key is for a dashboard with source: push.`,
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
          ping: `/ping/${secret}`,
          report: '/keyed/reports',
        }[purpose]
      );
    }
    const [first] = status.invalid
      ? []
      : await getDatasets(this.context.db, status.dashboardId, status.version!);
    return `${base}/keyed/data/${encodeURIComponent(first?.name ?? 'main')}`;
  }

  private note(
    caller: Caller,
    verb: string,
    { dashboardId, purpose, hint }: KeyRecord,
  ): Promise<void> {
    const { db, clock } = this.context;
    const text = `${verb} the ${purpose} key that ends in ${hint}.`;
    return recordActivity(db, clock(), {
      kind: 'key',
      dashboardId,
      actor: caller.ref,
      text,
    });
  }

  private mutate<T>(
    caller: Caller,
    meta: Record<string, string>,
    action: (listed: Listed) => Promise<T>,
  ): Promise<T> {
    return caller.audited(
      { eventId: 'key-mutate', severityLevel: 'medium', meta },
      async () =>
        action(
          await requireDashboard(
            this.context.db,
            caller,
            meta.entityRef,
            'manage',
          ),
        ),
    );
  }
}
