import { readdir } from 'node:fs/promises';
import {
  resolvePackagePath,
  type DatabaseService,
} from '@backstage/backend-plugin-api';
import type { Knex } from 'knex';
import { xor } from 'lodash';
import type { Client } from 'pg';
import { isPostgres } from './dialect';

const MIGRATIONS = resolvePackagePath(
  'backstage-plugin-data-refresh-backend',
  'migrations',
);

const SESSION_SETTINGS = [
  // The planner overrates recursive queries, and takes far longer to compile them than to run them.
  'set jit = off',
  // A replica that freezes must let go of its locks, well before leases lapse.
  "set idle_in_transaction_session_timeout = '10s'",
];

function configureSessions({ client }: Knex): void {
  const open: () => Promise<Client> = client.acquireRawConnection.bind(client);
  client.acquireRawConnection = async (): Promise<Client> => {
    const connection = await open();
    await connection.query(SESSION_SETTINGS.join(';'));
    return connection;
  };
}

async function connect(database: DatabaseService): Promise<Knex> {
  const db = await database.getClient();
  if (db.client.dialect === 'sqlite3') {
    // SQLite writes on the portal's event loop, and a log makes commits brief.
    await db.raw('pragma journal_mode = wal');
  } else if (isPostgres(db)) {
    configureSessions(db);
  } else {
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
  const applied: string[] = (await db.schema.hasTable('knex_migrations'))
    ? await db('knex_migrations').pluck('name')
    : [];
  const differing = xor(applied, await readdir(MIGRATIONS));
  if (differing.length > 0) {
    throw new Error(
      `The database is on another schema version than this gateway (${differing.join(', ')}). Start the portal first, and run the same release in both.`,
    );
  }
  return db;
}
