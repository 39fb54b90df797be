import { mockServices } from '@backstage/backend-test-utils';
import { describeOnEachDatabase } from '../../__testUtils__/databases';
import { postgresMajor } from '../../__testUtils__/postgres';
import { openDatabase } from './openDatabase';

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
    it('is given up if it falls silent during a query, and not while it is idle', async () => {
      const db = await openDatabase(
        mockServices.database({ knex: await createDatabase() }),
      );
      const connection = await db.client.acquireRawConnection();
      const { stream } = connection.connection;
      expect(stream.timeout).toBe(120_000);

      stream.emit('timeout');
      const { rows } = await connection.query(
        'show idle_in_transaction_session_timeout',
      );
      expect(Object.values(rows[0])).toEqual(['10s']);

      const unanswered = connection.query('select pg_sleep(1)');
      stream.emit('timeout');
      await expect(unanswered).rejects.toThrow('stopped answering');
    });
  },
  `POSTGRES_${postgresMajor ?? 18}`,
);
