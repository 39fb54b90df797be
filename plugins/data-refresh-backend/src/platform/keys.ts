import { randomBytes, randomUUID } from 'node:crypto';
import type { Key, KeyPurpose } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { pick } from 'lodash';
import type { Context } from './Context';
import { column, Table, type RecordOf } from './database/Table';
import { hashOf } from './hashOf';
import { HOUR, toIso } from './time';

/** A key belongs to one dashboard and one purpose. Only its hash is stored. */
const keysTable = new Table('keys', {
  id: column.text,
  dashboardId: column.number,
  purpose: column.oneOf<KeyPurpose>(),
  hash: column.text,
  hint: column.text,
  /** The restricted sources that the key's maker could read. */
  trustedWith: column.json<string[]>(),
  createdBy: column.text,
  createdAt: column.number,
  lastUsedAt: column.number.orNull,
});

export type KeyRecord = RecordOf<typeof keysTable>;

export function toKey(key: KeyRecord): Key {
  return {
    ...pick(key, 'id', 'purpose', 'hint', 'createdBy'),
    createdAt: toIso(key.createdAt),
    lastUsedAt: toIso(key.lastUsedAt),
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
  await keysTable.insert(db, [record]);
  return { record, secret };
}

export function getKeys(db: Knex, dashboardId: number): Promise<KeyRecord[]> {
  return keysTable.read(
    keysTable.where(db, { dashboardId }).orderBy('created_at'),
  );
}

/** Finds the key that a request came with, and notes that it is in use. */
export async function useKey(
  { db, clock, logger }: Context,
  secret: string,
  purpose: KeyPurpose,
): Promise<KeyRecord | undefined> {
  const [key] = await keysTable.find(db, { hash: hashOf(secret), purpose });
  if (key && clock() - (key.lastUsedAt ?? 0) >= HOUR) {
    // A key must still read while the database is full or read-only.
    await keysTable
      .update(db, { id: key.id }, { lastUsedAt: clock() })
      .catch(error => logger.warn(`Could not note the use of a key: ${error}`));
  }
  return key;
}

export async function revokeKey(
  db: Knex,
  dashboardId: number,
  id: string,
): Promise<KeyRecord | undefined> {
  const [key] = await keysTable.find(db, { id, dashboardId });
  await keysTable.where(db, { id, dashboardId }).delete();
  return key;
}

export async function revokeDataKeys(
  db: Knex,
  dashboardIds: number[],
): Promise<void> {
  await keysTable
    .where(db, { dashboardId: dashboardIds, purpose: 'data' })
    .delete();
}
