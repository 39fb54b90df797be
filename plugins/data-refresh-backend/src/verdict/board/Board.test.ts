import { postgresMajor } from '../../__testUtils__/postgres';
import { BROKEN } from '../../__testUtils__/entities';
import { describePortal } from '../../__testUtils__/TestPortal';
import { Changes } from '../../platform/Changes';
import { reconcile } from '../status/reconcile';

const HOURLY = { schedule: { every: '1h' } };

const table = async ({ api }) =>
  (await api.ok('get', '/dashboards?sort=name')).items.map(
    ({ title, verdict }) => `${title}: ${verdict}`,
  );

describePortal("a replica's board", createPortal => {
  it('shows at once whatever another replica has changed', async () => {
    const portal = await createPortal();
    portal.declare('arr', HOURLY);
    portal.declare('billing', { ...HOURLY, ...BROKEN });
    const [writer, reader] = [await portal.start(), await portal.start()];
    expect(await table(reader)).toEqual([
      'arr: awaiting_first_run',
      'billing: awaiting_first_run',
    ]);

    await writer.work();
    expect(await table(reader)).toEqual([
      'arr: up_to_date',
      'billing: failing',
    ]);

    portal.declare('arr', HOURLY, { dependsOn: ['billing'] });
    await writer.syncCatalog();
    expect(await table(reader)).toEqual([
      'arr: upstream_problem',
      'billing: failing',
    ]);

    portal.declare('arr', HOURLY, {
      dependsOn: ['billing'],
      metadata: { title: 'Revenue' },
    });
    await writer.syncCatalog();
    expect(await table(reader)).toEqual([
      'billing: failing',
      'Revenue: upstream_problem',
    ]);

    portal.entities.delete('billing');
    await writer.syncCatalog();
    expect(await table(reader)).toEqual(['Revenue: upstream_problem']);
  });

  it('drops a dashboard that was removed and purged between two looks', async () => {
    const portal = await createPortal();
    portal.declare('arr');
    const [writer, reader] = [await portal.start(), await portal.start()];
    expect(await table(reader)).toEqual(['arr: not_scheduled']);

    portal.entities.clear();
    await writer.syncCatalog();
    portal.pass('31d');
    await writer.collect();
    expect(await portal.db('status')).toEqual([]);
    expect(await table(reader)).toEqual([]);
  });
});

describePortal(
  'a board among transactions that overlap',
  createPortal => {
    it('starts afresh when rows are restored under their old stamps', async () => {
      const portal = await createPortal();
      portal.declare('arr', { ...HOURLY, ...BROKEN });
      const replica = await portal.start();
      await replica.work();
      await portal.db.raw('create table backup as select * from status');
      portal.declare('arr', HOURLY);
      await replica.syncCatalog();
      await replica.work();
      expect(await table(replica)).toEqual(['arr: up_to_date']);

      await portal.db.raw('delete from status');
      await table(replica);
      await portal.db.raw('insert into status select * from backup');
      expect([
        await table(replica),
        (await replica.api.dashboard('arr')).verdict,
      ]).toEqual([['arr: failing'], 'failing']);
    });

    it('shows a change that was made before its last look, and committed after', async () => {
      const portal = await createPortal();
      portal.declare('arr', HOURLY);
      portal.declare('billing', BROKEN);
      const replica = await portal.start();
      await replica.work();

      const { id } = await portal
        .db('dashboards')
        .where({ name: 'arr' })
        .first();
      const context = { clock: () => portal.now, changes: new Changes() };
      const slow = await portal.db.transaction();
      await reconcile(context, slow, [id], async locked =>
        locked.record(id, { type: 'checks', facts: { checksPassUntil: 0 } }),
      );
      await replica.run('billing');
      expect(await table(replica)).toEqual([
        'arr: up_to_date',
        'billing: failing',
      ]);

      await slow.commit();
      expect(await table(replica)).toEqual([
        'arr: check_failed',
        'billing: failing',
      ]);
    });
  },
  `POSTGRES_${postgresMajor ?? 18}`,
);

describePortal(
  'a board whose database has been restored',
  createPortal => {
    it('starts afresh', async () => {
      const portal = await createPortal();
      portal.declare('arr', HOURLY);
      const replica = await portal.start();
      await replica.work();
      expect(await table(replica)).toEqual(['arr: up_to_date']);

      await portal.db('marks').where({ name: 'last_stamp' }).update({ at: 1 });
      await portal.db('status').update({ stamp: 1, failures: 1 });
      await portal.db('dashboards').update({ title: 'Revenue' });
      expect(await table(replica)).toEqual(['Revenue: failing']);
    });
  },
  'SQLITE_3',
);
