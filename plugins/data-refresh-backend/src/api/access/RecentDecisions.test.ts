import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal, userInfo } from '../../__testUtils__/TestPortal';

describePortal('a conditional policy', createPortal => {
  afterEach(() => jest.restoreAllMocks());

  /** Users see the entities that have the label `team` of the policy's choice. */
  async function start() {
    const portal = await createPortal();
    const label = (name, team) =>
      Object.assign(portal.entities.get(name).metadata, {
        labels: { team },
        etag: team,
      });
    for (const name of ['arr', 'churn']) {
      portal.declare(name);
      label(name, 'a');
    }
    const replica = await portal.start({ admins: 'finance' });

    const world = { team: 'a', down: '', asked: 0, listed: 0 };
    const reach = part => {
      if (world.down === part) {
        throw new Error(`The ${part} is down`);
      }
    };
    const matches = name =>
      portal.entities.get(name).metadata.labels.team === world.team;
    const answer = decide => async questions => {
      reach('policy');
      world.asked++;
      return questions.map(decide);
    };
    jest.spyOn(replica.permissions, 'authorizeConditional').mockImplementation(
      answer(() => ({
        result: 'CONDITIONAL',
        conditions: { rule: 'HAS_LABEL', params: { team: world.team } },
      })),
    );
    jest.spyOn(replica.permissions, 'authorize').mockImplementation(
      answer(({ resourceRef: ref }) => ({
        result: !ref || matches(ref.split('/')[1]) ? 'ALLOW' : 'DENY',
      })),
    );
    const { streamEntities } = portal.catalog;
    portal.catalog.streamEntities = async function* list(query, options) {
      reach('catalog');
      const isUser = options.credentials.principal.type === 'user';
      world.listed += Number(isUser);
      for await (const page of streamEntities(query)) {
        yield page.filter(each => !isUser || matches(each.metadata.name));
      }
    };

    const { api, syncCatalog, renewDecisions } = replica;
    const names = async (as = api) =>
      (await as.ok('get', '/dashboards')).items.map(each => each.name).sort();
    /** Lets time pass as it does on a running replica. */
    async function pass(seconds) {
      for (let passed = 0; passed < seconds; passed += 2) {
        portal.pass('2s');
        await renewDecisions();
      }
    }
    expect(await names()).toEqual(['arr', 'churn']);
    return { api, syncCatalog, world, label, names, pass };
  }

  it("is asked before an idle page's polls, and no longer once they stop", async () => {
    const { api, syncCatalog, world, names, pass } = await start();
    await api.summary();
    for (let poll = 0; poll < 3; poll++) {
      await syncCatalog();
      await pass(60);
      world.asked = 0;
      expect(await names()).toEqual(['arr', 'churn']);
      expect(await api.summary()).toMatchObject({ total: 2, admin: true });
      expect(world).toMatchObject({ asked: 0, listed: 1 });
    }
    await pass(60);
    world.asked = 0;
    await pass(600);
    expect(world.asked).toBe(0);
  });

  it.each([0, 44, 52, 54, 56])(
    'applies within ten seconds when it changes %d seconds after a poll',
    async seconds => {
      const { world, label, names, pass } = await start();
      label('churn', 'b');
      await pass(seconds);
      world.team = 'b';
      await pass(12);
      expect(await names()).toEqual(['churn']);
    },
  );

  it('refuses a changed entity at once, hides it in ten seconds, and unlists it once the catalog is read', async () => {
    const { api, syncCatalog, label, names, pass } = await start();
    label('arr', 'b');
    expect((await api.send('post', `${pathOf('arr')}/runs`)).status).toBe(403);
    await pass(12);
    for (const path of ['', '/runs', '/checks', '/data/main']) {
      expect((await api.send('get', pathOf('arr') + path)).status).toBe(404);
    }
    await syncCatalog();
    await pass(12);
    expect(await names()).toEqual(['churn']);
  });

  it('unlists a changed entity within five minutes though the catalog is never read', async () => {
    const { label, names, pass } = await start();
    label('arr', 'b');
    for (let seconds = 0; seconds < 300; seconds += 20) {
      await names();
      await pass(20);
    }
    expect(await names()).toEqual(['churn']);
  });

  it('gives no user the list of another with the same conditions', async () => {
    const { api, label, names } = await start();
    label('arr', 'b');
    expect(await names(api.as('sales'))).toEqual(['churn']);
  });

  it('takes a role away from actions as soon as the user has left the group', async () => {
    const { api } = await start();
    jest
      .spyOn(userInfo, 'getUserInfo')
      .mockResolvedValue({ ownershipEntityRefs: [] });
    expect((await api.send('post', `${pathOf('arr')}/runs`)).status).toBe(403);
    expect((await api.send('get', '/runners')).status).toBe(403);
  });

  it.each(['policy', 'catalog'])(
    'shows nothing that is out of date while the %s is down, and recovers at once',
    async part => {
      const { syncCatalog, world, label, names, pass } = await start();
      label('arr', 'b');
      await syncCatalog();
      world.down = part;
      await pass(60);
      await expect(names()).rejects.toThrow(/500/);
      world.down = '';
      expect(await names()).toEqual(['churn']);
    },
  );
});
