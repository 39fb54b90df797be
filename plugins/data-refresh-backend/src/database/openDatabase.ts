import {
  resolvePackagePath,
  type DatabaseService,
} from '@backstage/backend-plugin-api';
import type { Knex } from 'knex';
import type { Client } from 'pg';
import { isPostgres } from './dialect';

/** Opens the plugin's database and brings its schema up to date. */
export async function openDatabase(database: DatabaseService): Promise<Knex> {
  const db = await database.getClient();
  if (db.client.dialect === 'sqlite3') {
    // SQLite writes on the portal's event loop, and a log makes commits brief.
    await db.raw('pragma journal_mode = wal');
  } else if (isPostgres(db)) {
    // The planner overrates recursive queries, and would take far longer to
    // compile them than to run them. A failure here shows in the next query.
    db.client.pool.on('createSuccess', (_: number, connection: Client) => {
      connection.query('set jit = off').catch(() => {});
    });
  } else {
    throw new Error(
      `Data Refresh keeps its state in PostgreSQL or SQLite, not ${db.client.dialect}. Give it one under backend.database.plugin.data-refresh.`,
    );
  }

  if (!database.migrations?.skip) {
    await db.migrate.latest({
      directory: resolvePackagePath(
        'backstage-plugin-data-refresh-backend',
        'migrations',
      ),
    });
  }
  return db;
}
