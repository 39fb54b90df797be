import { mockServices } from '@backstage/backend-test-utils';
import { describeOnEachDatabase } from '../../__testUtils__/databases';
import { openDatabase } from '../../platform/database/openDatabase';
import { findDeliveries, post } from './deliveries';

describeOnEachDatabase('the closing messages of 0.1.0', createDatabase => {
  it('stay recoveries only if they said so', async () => {
    const dashboard = { entityRef: 'resource:default/arr' };
    const drafts = [
      ['recovery', { dashboard, lines: ['It has recovered.'] }],
      [
        'closed',
        { dashboard, lines: ['It has been paused, so it no longer alerts.'] },
      ],
      ['recovery', { title: 'Source "a": 3 dashboards recovered' }],
      ['closed', { title: 'Source "a": 2 of 3 dashboards recovered' }],
    ];
    const knex = await createDatabase();
    await knex.migrate.up({
      directory: `${__dirname}/../../../migrations`,
      name: '20261230000000_init.js',
    });
    await knex.transaction(async tx => {
      for (const [key, draft] of drafts) {
        await post(
          tx,
          { route: 'channel:hook' },
          { ...draft, key, type: 'recovery' },
          0,
        );
      }
    });

    const db = await openDatabase(mockServices.database({ knex }));
    const stored = await findDeliveries(db);
    expect(stored).toHaveLength(drafts.length);
    for (const { type, message } of stored) {
      expect([type, message.type]).toEqual([message.key, message.key]);
    }
  });
});
