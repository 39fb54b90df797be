import { randomBytes, randomUUID } from 'node:crypto';
import type { Key, KeyPurpose } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import type { Context } from './Context';
import { anyOf } from './database/dialect';
import { Table, type Row } from './database/Table';
import { hashOf } from './hashOf';
import { HOUR, toIso } from './time';

/** A key belongs to one dashboard and one purpose. Only its hash is stored. */
export interface KeyRecord {
  id: string;
  dashboardId: number;
  purpose: KeyPurpose;
  hash: string;
  hint: string;
  /** The sources with readers of their own that its maker could read. */
  trustedWith: string[];
  createdBy: string;
  createdAt: number;
  lastUsedAt: number | null;
}

const keysTable = new Table<KeyRecord>({
  id: 'text',
  dashboardId: 'number',
  purpose: 'text',
  hash: 'text',
  hint: 'text',
  trustedWith: 'json',
  createdBy: 'text',
  createdAt: 'number',
  lastUsedAt: 'number',
});

export function toKey({
  id,
  purpose,
  hint,
  createdBy,
  createdAt,
  lastUsedAt,
}: KeyRecord): Key {
  return {
    id,
    purpose,
    hint,
    createdBy,
    createdAt: toIso(createdAt),
    lastUsedAt: toIso(lastUsedAt),
  };
}

export async function createKey(
  db: Knex,
  facts: Omit<KeyRecord, 'id' | 'hash' | 'hint' | 'lastUsedAt'>,
): Promise<{ record: KeyRecord; secret: string }> {
  // The prefix lets secret scanners recognise one.
  const secret = `drk_${randomBytes(24).toString('hex')}`;
  const record = {
    ...facts,
    id: randomUUID(),
    hash: hashOf(secret),
    hint: secret.slice(-4),
    lastUsedAt: null,
  };
  await db('keys').insert(keysTable.toRow(record));
  return { record, secret };
}

export async function getKeys(
  db: Knex,
  dashboardId: number,
): Promise<KeyRecord[]> {
  const rows: Row[] = await db('keys')
    .where({ dashboard_id: dashboardId })
    .orderBy('created_at');
  return rows.map(keysTable.fromRow);
}

/** Finds the key that a request came with, and notes that it is in use. */
export async function useKey(
  { db, clock }: Context,
  secret: string,
  purpose: KeyPurpose,
): Promise<(KeyRecord & { entityRef: string }) | undefined> {
  const row: Row | undefined = await db('keys')
    .join('dashboards', 'dashboards.id', 'keys.dashboard_id')
    .where({ 'keys.hash': hashOf(secret), purpose })
    .first('keys.*', 'entity_ref');
  if (!row) {
    return undefined;
  }
  const key = keysTable.fromRow(row);
  if (clock() - (key.lastUsedAt ?? 0) >= HOUR) {
    await db('keys').where({ id: key.id }).update({ last_used_at: clock() });
  }
  return { ...key, entityRef: String(row.entity_ref) };
}

export async function revokeKey(
  db: Knex,
  dashboardId: number,
  id: string,
): Promise<KeyRecord | undefined> {
  const key = (await getKeys(db, dashboardId)).find(each => each.id === id);
  await db('keys').where({ id, dashboard_id: dashboardId }).delete();
  return key;
}

export async function revokeAllKeys(
  db: Knex,
  dashboardIds: number[],
): Promise<void> {
  await db('keys')
    .where(anyOf(db, 'dashboard_id', dashboardIds))
    .delete();
}
