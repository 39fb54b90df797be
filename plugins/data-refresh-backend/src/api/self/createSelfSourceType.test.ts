import { BROKEN, sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { ALLOWED, describePortal, FILES } from '../../__testUtils__/TestPortal';

const config = {
  admins: 'platform',
  sources: {
    files: FILES,
    portal: { type: 'self', readers: 'audit', allowedLocations: ALLOWED },
  },
};

describePortal('the self source', createPortal => {
  async function start(definition) {
    const portal = await createPortal();
    portal.declare('broken', BROKEN, { metadata: { tags: ['gold'] } });
    portal.declare('arr', { readers: 'everyone', ...definition });
    const replica = await portal.start(config);
    await replica.run('broken');
    await replica.run('arr');
    return { ...replica, portal };
  }

  it('joins entities, dashboards and runs', async () => {
    const { api } = await start({
      source: 'portal',
      ...sql(`select e.owner, e.tags, e.spec->>'type' as type, d.verdict, r.failure_class, r.finished_at
        from entities e join dashboards d using (entity_ref) join runs r using (entity_ref)
        where d.needs_attention`),
    });
    expect((await api.as('audit').data('arr')).rows).toEqual([
      {
        owner: 'group:default/finance',
        tags: ['gold'],
        type: 'dashboard',
        verdict: 'failing',
        failure_class: 'schema_drift',
        finished_at: '2027-01-04T08:00:00Z',
      },
    ]);
  });

  it('has the history of verdicts, and the incidents', async () => {
    const { api, portal, run, sweep } = await start({
      source: 'portal',
      ...sql(`select v.verdict, v.counts_as, v.started_at, v.ended_at, i.closed_at, i.began_at
        from verdicts v join incidents i using (entity_ref)`),
    });
    portal.pass('2d');
    await sweep();
    await run('arr');
    expect((await api.as('audit').data('arr')).rows).toEqual([
      {
        verdict: 'failing',
        counts_as: 'trouble',
        started_at: '2027-01-04T08:00:00Z',
        ended_at: null,
        closed_at: null,
        began_at: '2027-01-04T08:00:00Z',
      },
    ]);
  });

  it('is read by admins and its own readers alone, even once it has left the config', async () => {
    const { api, portal } = await start({
      source: 'portal',
      ...sql('select name from entities'),
    });
    const statuses = client =>
      Promise.all(
        ['platform', 'audit', 'finance'].map(
          async user =>
            (await client.as(user).send('get', `${pathOf('arr')}/data/main`))
              .status,
        ),
      );
    expect(await statuses(api)).toEqual([200, 200, 403]);
    expect((await api.dashboard('arr')).can).toMatchObject({
      readData: false,
      run: true,
    });

    const later = await portal.start({ ...config, sources: { files: FILES } });
    expect(await statuses(later.api)).toEqual([200, 403, 403]);
  });

  it("keeps a check's rows from the dashboard's own readers", async () => {
    const { api } = await start({
      checks: { name: 'c', source: 'portal', sql: 'select name from entities' },
    });
    expect(await api.checks('arr')).toMatchObject([
      { state: 'failed', withheld: true, rows: [] },
    ]);
    expect((await api.as('audit').checks('arr'))[0].rows).toHaveLength(2);
  });
});
