import { readdir } from 'node:fs/promises';
import type { Socket } from 'node:net';
import {
  resolvePackagePath,
  type DatabaseService,
} from '@backstage/backend-plugin-api';
import type { Knex } from 'knex';
import { xor } from 'lodash';
import type { Client } from 'pg';
import type { Pool } from 'tarn';
import { MINUTE } from '../time';
import { isPostgres } from './clauses';

const MIGRATIONS = resolvePackagePath(
  'backstage-plugin-data-refresh-backend',
  'migrations',
);

/** How long a query may go without a word from the server. */
const SILENCE_LIMIT = 2 * MINUTE;

// Parts of `pg` that its type declarations leave out.
type Connection = Client & {
  readyForQuery: boolean;
  connection: { stream: Socket };
};

/** After a failover TCP waits a quarter of an hour, and batches would wait with it. */
function dropSilentConnections(db: Knex): void {
  const pool: Pool<Connection> = db.client.pool;
  // On each use, since Backstage opens the first connection before the plugin starts.
  pool.on('acquireSuccess', (_event, connection) => {
    const { stream } = connection.connection;
    if (!stream.timeout) {
      stream.setTimeout(SILENCE_LIMIT).on('timeout', () => {
        if (!connection.readyForQuery) {
          stream.destroy(new Error('The database has stopped answering'));
        }
      });
    }
  });
}

async function connect(database: DatabaseService): Promise<Knex> {
  const db = await database.getClient();
  if (db.client.dialect === 'sqlite3') {
    // SQLite writes on the portal's event loop, and a log makes commits brief.
    await db.raw('pragma journal_mode = wal');
  } else if (!isPostgres(db)) {
    throw new Error(
      `Data Refresh keeps its state in PostgreSQL or SQLite, not ${db.client.dialect}. Give it one under backend.database.plugin.data-refresh.`,
    );
  }
  return db;
}

/** Opens the plugin's database and brings its schema up to date. */
export async function openDatabase(database: DatabaseService): Promise<Knex> {
  const db = await connect(database);
  if (!database.migrations?.skip) {
    await db.migrate.latest({ directory: MIGRATIONS });
  }
  // Only now, since a migration may be silent for long.
  if (isPostgres(db)) {
    dropSilentConnections(db);
  }
  return db;
}

/** Opens a database that the portal has migrated, if its schema is the one this release has. */
export async function joinDatabase(database: DatabaseService): Promise<Knex> {
  const db = await connect(database);
  if (!isPostgres(db)) {
    throw new Error(
      "A gateway shares the portal's database, which must be PostgreSQL.",
    );
  }
  dropSilentConnections(db);
  const applied: string[] = (await db.schema.hasTable('knex_migrations'))
    ? await db.from('knex_migrations').pluck('name')
    : [];
  const differing = xor(applied, await readdir(MIGRATIONS));
  if (differing.length > 0) {
    throw new Error(
      `The database is on another schema version than this gateway (${differing.join(', ')}). Start the portal first, and run the same release in both.`,
    );
  }
  return db;
}
