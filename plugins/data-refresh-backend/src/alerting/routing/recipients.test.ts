import { mockServices } from '@backstage/backend-test-utils';
import { catalogServiceMock } from '@backstage/plugin-catalog-node/testUtils';
import { describePortal } from '../../__testUtils__/TestPortal';
import { startNotifications } from '../channels/__testUtils__/startNotifications';
import { createNotificationsChannelType } from '../channels';
import { requireMembers } from './requireMembers';

const INVALID = { shedule: 1 };

const team = name => [
  { kind: 'User', metadata: { name } },
  {
    kind: 'Group',
    metadata: { name },
    relations: [{ type: 'hasMember', targetRef: `user:default/${name}` }],
  },
];

describePortal("an alert through Backstage's notifications", createPortal => {
  let peer;
  let people;
  beforeEach(async () => {
    peer = await startNotifications();
    people = [...team('finance'), ...team('platform')];
  });
  afterEach(() => peer.close());

  const told = () =>
    peer.received.map(
      ({ recipients }) => recipients.entityRef ?? recipients.type,
    );

  /** `owner` is a full ref, or null for none. */
  async function start(owner, config = {}, definition = INVALID) {
    const portal = await createPortal();
    const current = () => catalogServiceMock({ entities: people });
    const catalog = {
      getEntityByRef: ref => current().getEntityByRef(ref),
      queryEntities: query => current().queryEntities(query),
    };
    portal.notifications = () =>
      requireMembers(createNotificationsChannelType(peer.service), {
        auth: mockServices.auth(),
        catalog,
      });
    portal.declare('payroll', definition);
    portal.entities.get('payroll').relations = owner
      ? [{ type: 'ownedBy', targetRef: owner }]
      : [];
    return { ...(await portal.start(config)), portal };
  }

  it('reaches nobody if the owner has left, and the admins are told', async () => {
    const { api, live } = await start('user:default/left', {
      admins: 'platform',
    });
    await live('7m');
    expect(told()).toEqual(['group:default/platform']);
    expect(await api.incidents('payroll')).toMatchObject([
      {
        reachedNobody: true,
        deliveries: [
          { state: 'pending', error: 'There is no such user in the catalog' },
          { state: 'delivered' },
        ],
      },
    ]);
  });

  it('goes to the owner and the admins if the user in `to` is mistyped', async () => {
    const { api, live } = await start(
      'group:default/finance',
      { admins: 'platform' },
      { source: 'push', datasets: undefined, alerts: { to: 'user:finanse' } },
    );
    await api.report('payroll', { id: 1, status: 'failed' });
    await live('7m');
    expect(told()).toEqual(['group:default/finance', 'group:default/platform']);
  });

  it('is tried again after a 400', async () => {
    const { api, live } = await start('group:default/finance');
    peer.replyNext({ status: 400 });
    await live('2m');
    expect(await api.incidents('payroll')).toMatchObject([
      { deliveries: [{ state: 'delivered', attempts: 2 }] },
    ]);
  });

  it('waits for a catalog that has not read its users yet', async () => {
    const later = people.splice(0);
    const { api, live } = await start('group:default/finance', {
      admins: 'platform',
    });
    await live('20m', '2m');
    expect(await api.incidents('payroll')).toMatchObject([
      {
        reachedNobody: false,
        deliveries: [
          { state: 'pending', error: 'The catalog has no users yet' },
        ],
      },
    ]);
    people.push(...later);
    await live('16m', '4m');
    expect(told()).toEqual(['group:default/finance']);
  });

  it.each([null, 'group:default/nobody'])(
    'with the owner %s and no admins ends in a weekly notice to everyone, which names nothing',
    async owner => {
      const { live, portal } = await start(owner);
      await live('23h', '1h');
      expect(told()).toEqual([]);
      await live('7d', '6h');
      expect(told()).toEqual(['broadcast']);
      expect(JSON.stringify(peer.received)).not.toContain('payroll');
      expect(portal.logs.join()).toContain(
        'Nobody could be told of the trouble of resource:default/payroll',
      );
      await live('1d', '6h');
      expect(told()).toEqual(['broadcast', 'broadcast']);
    },
  );
});
