import { describePortal } from '../../__testUtils__/TestPortal';

const container = (kind, name, relations) => ({
  kind,
  metadata: { name },
  relations: relations.map(([type, targetRef]) => ({ type, targetRef })),
});

describePortal('a list', createPortal => {
  it('is searched whatever the accents, and sorted with numbers by their value', async () => {
    const portal = await createPortal();
    const titles = {
      a: 'Store 147',
      b: 'Store 15',
      c: 'Store 153',
      d: 'Café sales',
      e: 'Łódź Straße',
    };
    Object.entries(titles).forEach(([name, title]) =>
      portal.declare(name, {}, { metadata: { title } }),
    );
    const { api } = await portal.start();
    const find = words => api.names(`sort=name&search=${encodeURI(words)}`);

    expect(await find('store')).toEqual(['b', 'a', 'c']);
    for (const words of ['cafe', 'SALES CAFÉ', 'cafe\u0301']) {
      expect(await find(words)).toEqual(['d']);
    }
    expect(await find('lodz strasse')).toEqual(['e']);
    expect(await find('störe 147')).toEqual(['a']);
  });

  it('leads with dashboards and the causes behind them, and is filtered by type and tag', async () => {
    const portal = await createPortal();
    const declare = (name, type, tags = [], dependsOn = []) => {
      const pushed = { source: 'push', datasets: undefined };
      portal.declare(name, pushed, { metadata: { tags }, dependsOn });
      portal.entities.get(name).spec.type = type;
    };
    declare('a-calm-job', 'job', ['gold']);
    declare('b-unread', 'table');
    declare('c-between', 'table', ['silver'], ['d-cause']);
    declare('d-cause', 'table', ['gold', 'pii']);
    declare('e-calm', 'dashboard');
    declare('f-affected', 'report', [], ['c-between']);
    const { api } = await portal.start();
    for (const name of ['c-between', 'f-affected']) {
      await api.report(name, { id: '1', status: 'succeeded' });
    }
    for (const name of ['b-unread', 'd-cause']) {
      await api.report(name, { id: '1', status: 'failed' });
    }

    expect((await api.names()).join(' ')).toBe(
      'd-cause b-unread f-affected e-calm c-between a-calm-job',
    );
    expect(await api.names('type=job,dashboard&sort=name')).toEqual([
      'a-calm-job',
      'e-calm',
      'f-affected',
    ]);
    expect(await api.names('tag=gold,silver&type=table')).toEqual([
      'd-cause',
      'c-between',
    ]);
    expect(await api.names('project=shop')).toEqual([]);
    expect(await api.ok('get', '/facets')).toMatchObject({
      types: ['dashboard', 'table', 'job'],
      tags: ['gold', 'pii', 'silver'],
    });
    expect(await api.summary()).toMatchObject({
      total: 6,
      attention: {
        total: 2,
        items: [{ name: 'd-cause' }, { name: 'b-unread' }],
      },
      types: {
        dashboard: { total: 2, attention: 0, counts: { upstream_problem: 1 } },
        table: { total: 3, attention: 2, counts: { failing: 2 } },
        job: { total: 1, attention: 0 },
      },
    });
  });

  it("of a group or a domain holds its teams' and systems' dashboards, at any depth", async () => {
    const portal = await createPortal();
    ['own', 'deep', 'other'].forEach(name => portal.declare(name));
    const containers = [
      container('Group', 'company', [['parentOf', 'group:default/money']]),
      container('Group', 'money', [
        ['ownerOf', 'resource:default/own'],
        ['childOf', 'group:default/company'],
        ['parentOf', 'group:default/tax'],
        ['parentOf', 'group:default/gone'],
      ]),
      container('Group', 'tax', [
        ['ownerOf', 'resource:default/deep'],
        ['parentOf', 'group:default/tax'],
        ['childOf', 'group:default/money'],
      ]),
      container('Domain', 'retail', [['hasPart', 'system:default/shop']]),
      container('System', 'shop', [['hasPart', 'resource:default/other']]),
    ];
    containers.forEach(each => portal.entities.set(each.metadata.name, each));
    const { api } = await portal.start();
    const of = entity => api.names(`sort=name&entity=${entity}`);

    expect(await of('group:company')).toEqual(['deep', 'own']);
    expect(await of('group:tax')).toEqual(['deep']);
    expect(await of('domain:retail')).toEqual(['other']);
  });
});
