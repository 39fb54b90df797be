import { mockServices } from '@backstage/backend-test-utils';
import { describeOnEachDatabase } from '../__testUtils__/databases';
import { openDatabase } from './openDatabase';

describeOnEachDatabase('migrations', createDatabase => {
  it('apply once, and roll back', async () => {
    const knex = await createDatabase();
    await openDatabase(mockServices.database({ knex }));
    await openDatabase(mockServices.database({ knex }));
    expect(await knex.schema.hasTable('runs')).toBe(true);

    await knex.migrate.rollback(
      { directory: `${__dirname}/../../migrations` },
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
