import { inspect } from 'node:util';
import { range } from 'lodash';
import { sql } from '../../__testUtils__/entities';
import {
  describeWithPostgres,
  postgresUrl,
} from '../../__testUtils__/postgres';
import {
  ALLOWED,
  describePortal,
  eventually,
} from '../../__testUtils__/TestPortal';
import {
  SmtpPeer,
  startPagerDuty,
  startSlack,
  startWebhook,
} from '../channels/__testUtils__';

const HOURLY = { schedule: { every: '1h' } };
const INVALID = { shedule: 1 };

describePortal('alerts', createPortal => {
  let slack;
  let pager;
  let hook;
  let mail;
  let config;

  beforeEach(async () => {
    [slack, pager, hook, mail] = await Promise.all([
      startSlack(),
      startPagerDuty(),
      startWebhook(),
      SmtpPeer.start(),
    ]);
    config = {
      email: {
        url: mail.url,
        from: 'portal@example.com',
        allowedDomains: 'example.com',
      },
      channels: {
        slack: { type: 'slack', url: slack.url },
        pager: {
          type: 'pagerduty',
          url: pager.url,
          routingKey: pager.routingKey,
          allowedLocations: ALLOWED,
        },
        hook: { type: 'webhook', url: hook.url, secret: hook.secret },
      },
    };
  });
  afterEach(() =>
    Promise.all([slack, pager, hook, mail].map(peer => peer.close())),
  );

  it('page for one check and mail for another, resolving under one key across a restart', async () => {
    const portal = await createPortal();
    const declare = rows =>
      portal.declare('arr', {
        ...HOURLY,
        ...sql(`from range(${rows})`),
        checks: [
          { name: 'many', rows: { max: 2 }, alerts: { to: 'channel:pager' } },
          {
            name: 'some',
            rows: { max: 1 },
            severity: 'warn',
            alerts: { to: 'ops@example.com' },
          },
          { name: 'quiet', rows: { max: 0 }, severity: 'warn' },
        ],
      });
    declare(3);
    const first = await portal.start(config);
    await first.settle();
    await first.stop();

    declare(2);
    await (await portal.start(config)).live('1h', '1h');
    expect(pager.received.map(event => event.event_action)).toEqual([
      'trigger',
      'resolve',
    ]);
    expect(pager.received[1].dedup_key).toBe(pager.received[0].dedup_key);
    expect(mail.received).toHaveLength(1);
    expect(portal.inbox).toEqual([]);
  });

  it.each([
    [{ alerts: { to: ['channel:slack', 'channel:hook'] } }, {}, true],
    [
      { alerts: { to: ['channel:slack', 'channel:hook'] } },
      { showRows: false },
      false,
    ],
    [{}, {}, false],
  ])(
    'carry 400 long rows, cut, only where the definition sends them: %j %j',
    async (routes, keys, shown) => {
      const portal = await createPortal();
      portal.declare('arr', {
        ...HOURLY,
        ...routes,
        ...sql(
          "select repeat('x', 80) as a, repeat('y', 400) as b from range(400)",
        ),
        checks: { name: 'c', dataset: 'main', sql: 'from main', ...keys },
      });
      const ownerRoutes = { finance: ['channel:slack', 'channel:hook'] };
      await (await portal.start({ ...config, ownerRoutes })).settle();

      expect([slack.received.length, hook.received.length]).toEqual([1, 1]);
      const text = JSON.stringify([slack.received, portal.inbox]);
      expect([text.includes('xxxx'), /\b400\b/.test(text)]).toEqual([
        shown,
        shown,
      ]);
      expect(hook.received[0].data.evidence?.rows.length).toBe(
        shown ? 10 : undefined,
      );
    },
  );

  it.each([
    ['channel:slak', {}, 'Did you mean "slack"?'],
    ['ops@example.org', {}, 'allowedDomains'],
    [
      'channel:pager',
      { location: 'file:/a.yaml' },
      'allowedLocations of channel "pager"',
    ],
  ])('never go to %s from %j', async (to, options, problem) => {
    const portal = await createPortal();
    portal.declare('arr', { alerts: { to } }, options);
    const ownerRoutes = options.location ? { finance: to } : {};
    const { api, settle } = await portal.start({ ...config, ownerRoutes });
    await settle();
    expect((await api.dashboard('arr')).problems.pop().message).toContain(
      problem,
    );
    expect(portal.inbox).toMatchObject([
      { recipient: 'group:default/finance' },
    ]);
    expect([slack, pager, mail].flatMap(peer => peer.received)).toEqual([]);
  });

  it('wait out Retry-After and a 500, in order and under one id, leaking no secret', async () => {
    const portal = await createPortal();
    const alerts = { to: 'channel:hook' };
    portal.declare('arr', { ...INVALID, alerts });
    const { api, live, settle, syncCatalog } = await portal.start(config);
    hook.replyNext(
      { status: 429, headers: { 'Retry-After': '120' } },
      { status: 500 },
    );
    await settle();
    portal.declare('arr', { alerts });
    await syncCatalog();
    await live('119s', '119s');
    expect(hook.requests).toHaveLength(1);
    await live('1s', '1s');
    const failing = await api.incidents('arr');
    const rows = await portal.db('deliveries');
    await live('10s', '10s');

    expect(hook.received.map(body => body.type)).toEqual([
      expect.stringMatching(/alert/),
      expect.stringMatching(/closed/),
    ]);
    expect(
      new Set(hook.requests.slice(0, 3).map(each => each.headers['webhook-id']))
        .size,
    ).toBe(1);
    const everything = inspect([failing, rows, portal.logs, portal.inbox], {
      depth: null,
    });
    expect(everything).toContain('HTTP 500');
    expect(everything).not.toMatch(/CANARY|whsec_/);
  });

  it('are delayed by no channel that never answers, and nor is the sweep', async () => {
    const portal = await createPortal();
    portal.declare('arr', {
      ...INVALID,
      alerts: { to: ['channel:hook', 'channel:slack'] },
    });
    const stuck = await portal.start(config);
    hook.replyNext('silence');
    await stuck.sweep();
    await stuck.sender.wake();
    await eventually(
      () =>
        slack.received.length && portal.inbox.length && hook.requests.length,
    );
    await stuck.sweep();
    expect(hook.received).toEqual([]);

    // Its replica is as good as dead, so another sends the message again.
    await (await portal.start(config)).live('1m');
    expect(hook.received).toHaveLength(1);
    expect(slack.received).toHaveLength(1);
  });

  it('past five in a minute go as one digest, and so do reminders and endings', async () => {
    const portal = await createPortal();
    const declareAll = definition =>
      range(30).forEach(n =>
        portal.declare(`d${n}`, {
          ...definition,
          alerts: { to: ['owner', 'channel:hook'], remindEvery: '1h' },
        }),
      );
    declareAll(INVALID);
    const { live, settle, syncCatalog } = await portal.start(config);
    await settle();
    await live('1m');
    await live('1h', '1h');
    declareAll({});
    await syncCatalog();
    await settle();

    const titles = type =>
      portal.inbox.filter(each => each.type === type).map(each => each.title);
    expect(portal.inbox).toHaveLength(18);
    expect(titles('alert')).toContain('Needing attention: 25 dashboards more');
    expect(titles('reminder')).toContain(
      'Still open: Needing attention: 25 dashboards more',
    );
    expect(titles('closed')).toHaveLength(6);
    expect(titles('closed')).toContain(
      'This alert has ended for 25 dashboards',
    );
    expect(hook.received).toHaveLength(90);

    portal.inbox.length = 0;
    range(14).forEach(n => portal.entities.delete(`d${n}`));
    await syncCatalog();
    await live('20m', '5m');
    expect(titles('unmonitored')).toEqual([
      'No longer monitored: 14 dashboards',
    ]);
    expect(portal.inbox).toHaveLength(1);
  });

  describeWithPostgres('of a source under 200 dashboards', () => {
    it('are one for the outage and one for the recovery, and every page is resolved', async () => {
      const portal = await createPortal();
      const to = ['owner', 'channel:slack', 'ops@example.com', 'channel:pager'];
      const withPassword = password => ({
        ...config,
        sources: {
          warehouse: {
            type: 'postgres',
            url: Object.assign(new URL(postgresUrl), password).href,
            allowedLocations: ALLOWED,
          },
        },
      });
      for (const n of range(200)) {
        const schedule = { times: `08:${10 + (n % 4) * 10}` };
        portal.declare(`d${n}`, {
          source: 'warehouse',
          schedule,
          alerts: { to },
        });
      }
      const counts = () =>
        [portal.inbox, slack.received, mail.received].map(each => each.length);

      const down = await portal.start(withPassword({ password: 'wrong' }));
      await down.live('50m', '10m');
      expect((await down.api.summary()).counts.failing).toBe(200);
      expect(counts()).toEqual([1, 1, 1]);
      expect(portal.inbox[0].title).toBe(
        'Cannot connect to source "warehouse"',
      );
      expect([...pager.open]).toHaveLength(200);
      await down.stop();

      const up = await portal.start(withPassword({}));
      await up.live('80m', '20m');
      expect((await up.api.summary()).counts.up_to_date).toBe(200);
      expect(counts()).toEqual([2, 2, 2]);
      expect(portal.inbox[1].title).toBe(
        'Source "warehouse": 200 dashboards recovered',
      );
      expect([...pager.open]).toEqual([]);
    }, 180_000);
  });
});
