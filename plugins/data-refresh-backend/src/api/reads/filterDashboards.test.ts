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
