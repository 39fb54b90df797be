import { randomBytes, randomUUID } from 'node:crypto';
import type {
  Key,
  KeyPurpose,
  ProjectKey,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { pick } from 'lodash';
import type { Context } from './Context';
import { column, Table, type RecordOf } from './database/Table';
import { hashOf } from './hashOf';
import { HOUR, toIso } from './time';

/** Lets secret scanners recognise a key, and tells it from a Backstage token. */
export const KEY_PREFIX = 'drk_';

/** For one dashboard or project. */
export const MAX_KEYS = 50;

/** Only a key's hash is stored. */
const keyColumns = {
  id: column.text,
  hash: column.text,
  hint: column.text,
  createdBy: column.text,
  createdAt: column.number,
  lastUsedAt: column.number.orNull,
};

/** These keys each belong to one dashboard and one purpose. */
const keysTable = new Table('keys', {
  ...keyColumns,
  dashboardId: column.number,
  purpose: column.oneOf<KeyPurpose>(),
  /** The restricted sources that the key's maker could read. */
  trustedWith: column.json<string[]>(),
  /** If it was made under a claim: it works only while a claim from that file stands. */
  claimLocation: column.text.orNull,
});

/** These keys each post to one project. */
const projectKeysTable = new Table('project_keys', {
  ...keyColumns,
  project: column.text,
});

export type KeyRecord = RecordOf<typeof keysTable>;
export type ProjectKeyRecord = RecordOf<typeof projectKeysTable>;

type SharedFields = Omit<ProjectKeyRecord, 'project'>;
type SecretFields = Omit<SharedFields, 'createdBy' | 'createdAt'>;

export function toProjectKey(key: SharedFields): ProjectKey {
  return {
    ...pick(key, 'id', 'hint', 'createdBy'),
    createdAt: toIso(key.createdAt),
    lastUsedAt: toIso(key.lastUsedAt),
  };
}

export function toKey(key: KeyRecord): Key {
  return { ...toProjectKey(key), purpose: key.purpose };
}

function newSecret(): SecretFields & { secret: string } {
  const secret = KEY_PREFIX + randomBytes(24).toString('hex');
  return {
    secret,
    id: randomUUID(),
    hash: hashOf(secret),
    hint: secret.slice(-4),
    lastUsedAt: null,
  };
}

export async function createKey(
  db: Knex,
  facts: Omit<KeyRecord, keyof SecretFields>,
): Promise<{ record: KeyRecord; secret: string }> {
  const { secret, ...fields } = newSecret();
  const record = { ...facts, ...fields };
  await keysTable.insert(db, [record]);
  return { record, secret };
}

export async function createProjectKey(
  db: Knex,
  facts: Omit<ProjectKeyRecord, keyof SecretFields>,
): Promise<{ record: ProjectKeyRecord; secret: string }> {
  const { secret, ...fields } = newSecret();
  const record = { ...facts, ...fields };
  await projectKeysTable.insert(db, [record]);
  return { record, secret };
}

export function getKeys(db: Knex, dashboardId: number): Promise<KeyRecord[]> {
  return keysTable.read(
    keysTable.where(db, { dashboardId }).orderBy('created_at'),
  );
}

export function getProjectKeys(
  db: Knex,
  project: string,
): Promise<ProjectKeyRecord[]> {
  return projectKeysTable.read(
    projectKeysTable.where(db, { project }).orderBy('created_at'),
  );
}

async function noteUse(
  { db, clock, logger }: Context,
  table: Pick<Table<SharedFields>, 'update'>,
  key: SharedFields | undefined,
): Promise<void> {
  if (key && clock() - (key.lastUsedAt ?? 0) >= HOUR) {
    // A key must still read while the database is full or read-only.
    await table
      .update(db, { id: key.id }, { lastUsedAt: clock() })
      .catch(error => logger.warn(`Could not note the use of a key: ${error}`));
  }
}

/** Finds the key that a request came with, and notes that it is in use. */
export async function useKey(
  context: Context,
  secret: string,
  purpose: KeyPurpose,
): Promise<KeyRecord | undefined> {
  const hash = hashOf(secret);
  const [key] = await keysTable.find(context.db, { hash, purpose });
  await noteUse(context, keysTable, key);
  return key;
}

/** The same, for a project's key. */
export async function useProjectKey(
  context: Context,
  secret: string,
): Promise<ProjectKeyRecord | undefined> {
  const hash = hashOf(secret);
  const [key] = await projectKeysTable.find(context.db, { hash });
  await noteUse(context, projectKeysTable, key);
  return key;
}

export async function revokeProjectKey(
  db: Knex,
  project: string,
  id: string,
): Promise<ProjectKeyRecord | undefined> {
  const [key] = await projectKeysTable.find(db, { id, project });
  await projectKeysTable.where(db, { id, project }).delete();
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

export async function deleteProjectKeys(
  db: Knex,
  projects: string[],
): Promise<void> {
  await projectKeysTable.where(db, { project: projects }).delete();
}
