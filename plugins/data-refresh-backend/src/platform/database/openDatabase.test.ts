import { mockServices } from '@backstage/backend-test-utils';
import { describeOnEachDatabase } from '../../__testUtils__/databases';
import { postgresMajor } from '../../__testUtils__/postgres';
import { openDatabase } from './openDatabase';
import { inTransaction, readRecursive } from './transaction';

describeOnEachDatabase('migrations', createDatabase => {
  it('apply once, and roll back', async () => {
    const knex = await createDatabase();
    await openDatabase(mockServices.database({ knex }));
    await openDatabase(mockServices.database({ knex }));
    expect(await knex.schema.hasTable('runs')).toBe(true);

    await knex.migrate.rollback(
      { directory: `${__dirname}/../../../migrations` },
      true,
    );
    expect(await knex.schema.hasTable('dashboards')).toBe(false);
  });

  it('are skipped when the portal says so', async () => {
    const knex = await createDatabase();
    await openDatabase(
      mockServices.database({ knex, migrations: { skip: true } }),
    );
    expect(await knex.schema.hasTable('runs')).toBe(false);
  });
});

describeOnEachDatabase(
  'a connection',
  createDatabase => {
    /** With one connection, opened before the plugin starts, as Backstage's is. */
    async function open() {
      const knex = await createDatabase();
      await knex.destroy();
      knex.initialize({ pool: { min: 1, max: 1 } });
      await knex.raw('select 1');
      return openDatabase(mockServices.database({ knex }));
    }

    it('is given up if it falls silent during a query, and not while it is idle', async () => {
      const db = await open();
      const connection = await db.client.acquireConnection();
      const { stream } = connection.connection;
      expect(stream.timeout).toBe(120_000);

      stream.emit('timeout');
      await connection.query('select 1');

      const unanswered = connection.query('select pg_sleep(1)');
      stream.emit('timeout');
      await expect(unanswered).rejects.toThrow('stopped answering');
      await db.client.releaseConnection(connection);
    });

    it("has the plugin's settings in each transaction, and keeps none for a pooler's next client", async () => {
      const db = await open();
      const settings = from =>
        from.select(
          db.raw("current_setting('jit') as jit"),
          db.raw(
            "current_setting('idle_in_transaction_session_timeout') as idle",
          ),
        );

      expect(await inTransaction(db, settings)).toEqual([
        { jit: 'off', idle: '10s' },
      ]);
      expect(await readRecursive(db, settings(db))).toMatchObject([
        { jit: 'off' },
      ]);
      expect(await db.from('pg_settings').where({ source: 'session' })).toEqual(
        [],
      );
      expect(await settings(db)).toMatchObject([{ idle: '0' }]);
    });
  },
  `POSTGRES_${postgresMajor ?? 18}`,
);
