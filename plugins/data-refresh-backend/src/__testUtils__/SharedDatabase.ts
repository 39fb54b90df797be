import { mockServices } from '@backstage/backend-test-utils';
import { isPostgres } from '../platform/database/clauses';
import { openDatabase } from '../platform/database/openDatabase';

const CHANGES_SCHEMA =
  /^\s*(create|alter|drop|begin read write|insert into .knex|pragma (?!journal_mode))/i;

async function emptyPostgres(db) {
  await db.raw(`do $$ declare name text; begin
    set local session_replication_role = replica;
    for name in select tablename from pg_tables
      where schemaname = 'public' and tablename not like 'knex%'
    loop execute format('delete from %I', name); end loop;
    perform setval(oid, 1, false) from pg_class
      where relkind = 'S' and relname not like 'knex%';
  end $$`);
}

async function emptySqlite(db) {
  const tables = await db('sqlite_master')
    .where({ type: 'table' })
    .whereNot('name', 'like', 'knex%')
    .pluck('name');
  await db.transaction(async tx => {
    await tx.raw('pragma defer_foreign_keys = on');
    for (const table of tables) {
      await tx(table).delete();
    }
  });
}

/**
 * One migrated database for the tests of a suite, since making one takes longer
 * than most tests. It is emptied for each, and replaced if one changed its schema.
 */
export class SharedDatabase {
  private db;

  constructor(private readonly createDatabase) {}

  async take() {
    const db =
      this.db ??
      (await openDatabase(
        mockServices.database({ knex: await this.createDatabase() }),
      ));
    db.removeAllListeners('query');
    db.client.pool.removeAllListeners('acquireSuccess');
    await (isPostgres(db) ? emptyPostgres : emptySqlite)(db);

    this.db = db;
    db.on('query', ({ sql }) => {
      if (CHANGES_SCHEMA.test(sql)) {
        this.db = undefined;
      }
    });
    return db;
  }
}
