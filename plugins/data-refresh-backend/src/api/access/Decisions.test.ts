import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';

describePortal('a permission policy that changes', createPortal => {
  async function start() {
    const portal = await createPortal();
    portal.declare('arr');
    const replica = await portal.start({ admins: 'finance' });
    await replica.run('arr');
    const decide = resultOf => {
      const answer = async asked =>
        asked.map(({ permission }) => ({ result: resultOf(permission.name) }));
      jest.spyOn(replica.permissions, 'authorize').mockImplementation(answer);
      jest
        .spyOn(replica.permissions, 'authorizeConditional')
        .mockImplementation(answer);
    };
    return { portal, api: replica.api, decide };
  }

  it.each([
    ['its own permissions', /^data-refresh/],
    ['sight of the entity', /^(catalog|data-refresh.admin)/],
  ])(
    'stops reading data, running and managing once it withdraws %s',
    async (_, denied) => {
      const { api, decide } = await start();
      expect(await api.summary()).toMatchObject({ admin: true });
      expect((await api.dashboard('arr')).can).toEqual({
        readData: true,
        run: true,
        manage: true,
      });

      decide(name => (denied.test(name) ? 'DENY' : 'ALLOW'));
      for (const [method, path, body] of [
        ['get', `${pathOf('arr')}/data/main`],
        ['post', `${pathOf('arr')}/runs`],
        ['post', `${pathOf('arr')}/keys`, { purpose: 'badge' }],
        ['get', '/runners'],
      ]) {
        expect((await api.send(method, path, { body })).status).toBe(403);
      }
    },
  );

  it('hides dashboards within ten seconds, and from no other user before', async () => {
    const { portal, api, decide } = await start();
    decide(() => 'DENY');
    expect(await api.as('sales').summary()).toMatchObject({ total: 0 });
    portal.pass('9s');
    expect(await api.summary()).toMatchObject({ total: 1 });
    portal.pass('2s');
    expect(await api.summary()).toMatchObject({ total: 0, admin: false });
  });

  it('is asked again after it has failed to answer', async () => {
    const { portal, api, decide } = await start();
    portal.pass('11s');
    decide(() => {
      throw new Error('The policy is down');
    });
    await expect(api.summary()).rejects.toThrow(/500/);
    decide(() => 'ALLOW');
    expect(await api.summary()).toMatchObject({ total: 1 });
  });
});
