import { parse } from 'csv-parse/sync';
import { keyBy, mapValues, pickBy, range } from 'lodash';
import { FakeDbt } from '../../__testUtils__/FakeDbt';
import { startDbtPortal } from '../../__testUtils__/postArtifacts';
import { startPushed } from '../../__testUtils__/pushedPortal';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';
import { at, iso } from '../../__testUtils__/times';
import { HOUR, MINUTE } from '../../platform/time';
import { periodBefore, periodOf } from './periods';

const WEEKLY = { schedule: { every: '7d' } };

describe('a period', () => {
  const zone = 'Europe/Berlin';
  const of = query => periodOf(query, at('04-10 12:00'), zone);

  it('is by default this month, and reads dates in the time zone', () => {
    const april = { from: at('03-31 22:00'), to: at('04-30 22:00') };
    expect(of({})).toEqual(april);
    expect(of({ month: '2027-04' })).toEqual(april);
    expect(of({ from: '2027-04-01', to: '2027-05-01' })).toEqual(april);
    expect(of({ to: '2027-05-01' })).toEqual(april);
  });

  it('is compared with as many whole months, or else as long a time', () => {
    expect(periodBefore(of({ month: '2027-03' }), zone)).toEqual(
      of({ month: '2027-02' }),
    );
    expect(periodBefore(of({ from: iso('04-10 10:00') }), zone)).toEqual({
      from: at('04-10 08:00'),
      to: at('04-10 10:00'),
    });
  });

  it('must run forwards', () => {
    expect(() => of({ from: '2027-05-01' })).toThrow('later than now');
    expect(() => of({ month: '2027-01', to: '2027-05-01' })).toThrow('either');
  });
});

describePortal('the reliability report', createPortal => {
  async function start(dashboards, config?) {
    const started = await startPushed(await createPortal(), dashboards, config);
    const report = async (query = `from=${iso('01-04 08:00')}`) => {
      const body = await started.api.ok('get', `/reliability?${query}`);
      const of = keyBy(body.items, item => item.entityRef.split('/')[1]);
      const hours = mapValues(of, ({ time }) =>
        mapValues(pickBy(time), millis => millis / HOUR),
      );
      return { ...body, of, hours };
    };
    return { ...started, report };
  }

  it('counts trouble through a pause or a window only if it began before', async () => {
    const { portal, api, succeed, fail, edit, report } = await start({
      rested: {},
      hushed: {},
      retired: {},
      serviced: {},
      broken: {},
      manual: { schedule: 'manual' },
    });
    await succeed('rested', 'hushed', 'retired', 'serviced', 'broken');
    await api.ok('post', '/maintenance', {
      from: iso('01-04 09:30'),
      until: iso('01-04 11:00'),
      reason: 'An upgrade',
      entities: ['resource:default/serviced', 'resource:default/broken'],
    });
    portal.pass('1h');
    await fail('hushed', 'retired', 'broken');
    await edit('rested', { state: 'paused' });
    await edit('hushed', { state: 'paused' });
    await edit('retired', { state: 'archived' });
    portal.pass('2h');
    await succeed('hushed');
    await fail('rested');
    portal.pass('1h');

    const { hours, of } = await report();
    expect(hours).toEqual({
      rested: { upToDate: 1, paused: 3 },
      hushed: { upToDate: 1, trouble: 2, paused: 1 },
      retired: { upToDate: 1, archived: 3 },
      serviced: { upToDate: 1.5, maintenance: 1.5, trouble: 1 },
      broken: { upToDate: 1, trouble: 3 },
      manual: { unscheduled: 4 },
    });
    expect([of.broken.trusted, of.manual.trusted]).toEqual([0.25, null]);
  });

  it('counts neither the future, nor the time before the history or 13 months ago', async () => {
    const { portal, succeed, collect, report } = await start({ a: {} });
    await succeed('a');
    portal.pass('4h');
    expect(await report('from=2027-01-04&to=2028-01-01')).toMatchObject({
      to: iso('01-04 12:00'),
      hours: { a: { unknown: 8, upToDate: 2, trouble: 2 } },
      total: { trusted: 0.5, previous: { trusted: null } },
    });
    expect((await report('month=2027-02')).hours).toEqual({ a: {} });

    portal.now = Date.parse('2028-02-04T11:00Z');
    await collect();
    expect((await report('from=2027-01-04&to=2027-01-05')).hours).toEqual({
      a: { unknown: 11, trouble: 13 },
    });
    expect(await portal.db('verdict_intervals')).toHaveLength(2);

    // What has been deleted stays unknown when the clock goes back.
    portal.now -= 11 * HOUR;
    expect((await report('from=2027-01-04&to=2027-01-05')).hours).toEqual({
      a: { unknown: 10, trouble: 14 },
    });
  });

  /** `orders` fails from 09:00 to 10:00, and reaches a team's board through a view. */
  async function startOutage(config?) {
    const started = await start(
      {
        orders: { ...WEEKLY, metadata: { title: 'Secret orders' } },
        view: { deadline: 'upstream', dependsOn: ['orders'] },
        board: {
          ...WEEKLY,
          owner: 'sales',
          dependsOn: ['view'],
          tier: 1,
          objective: '99.5%',
          metadata: { title: '=1+1;"x"' },
        },
        other: WEEKLY,
      },
      config,
    );
    const { portal, api, succeed, fail, sweep } = started;
    await succeed('orders', 'board', 'other');
    portal.pass('1h');
    await fail('orders');
    await sweep();
    portal.pass('10m');
    await api.ok('post', `${pathOf('orders')}/acknowledge`);
    portal.pass('50m');
    await succeed('orders');
    await sweep();
    portal.pass('2h');
    return started;
  }

  it('gives teams, tiers, incidents, causes and allowances, beside the period before', async () => {
    const { portal, collect, report } = await startOutage();
    const incident = {
      incidents: 1,
      timeToAcknowledge: 10 * MINUTE,
      timeToRecover: HOUR,
    };
    // The month's 744 hours, less the 80 before the history.
    const allowance = (664 * HOUR) / 200;
    expect(await report()).toMatchObject({
      total: { dashboards: 4, trusted: 13 / 16, ...incident },
      teams: [
        { owner: 'group:default/sales', trusted: 0.75, incidents: 0 },
        { owner: 'group:default/finance', trusted: 10 / 12, ...incident },
      ],
      tiers: [
        { tier: 1, dashboards: 3, trusted: 0.75 },
        { tier: 2, dashboards: 1, trusted: 1 },
      ],
      causes: [{ title: 'Secret orders', time: 3 * HOUR, dashboards: 3 }],
      of: {
        board: {
          objective: { target: 0.995, allowance, left: allowance - HOUR },
        },
      },
    });
    expect(
      (await report(`from=${iso('01-04 10:00')}`)).of.orders,
    ).toMatchObject({
      trusted: 1,
      incidents: 0,
      previous: { trusted: 0.5, ...incident },
    });

    portal.pass('365d');
    await collect();
    expect((await report('month=2027-01')).total).toMatchObject(incident);
  });

  it('has a hidden dashboard in no figure, and does not name it as a cause', async () => {
    const { portal, api, permissions, report } = await startOutage();
    portal.entities.delete('orders');
    portal.pass('11s');
    jest
      .spyOn(permissions, 'authorizeConditional')
      .mockImplementation(async queries =>
        queries.map(({ permission }) =>
          permission.name === 'catalog.entity.read'
            ? { result: 'CONDITIONAL', conditions: {} }
            : { result: 'ALLOW' },
        ),
      );

    const body = await report();
    expect(body).toMatchObject({
      total: { dashboards: 3, incidents: 0, time: { trouble: 2 * HOUR } },
      causes: [{ entityRef: null, title: null, time: 2 * HOUR, dashboards: 2 }],
    });
    expect(JSON.stringify(body)).not.toContain('orders');
    const history = await api.send('get', `${pathOf('orders')}/verdicts`);
    expect(history.status).toBeGreaterThanOrEqual(403);
  });

  it("takes a discovered thing's objective from its tool, or else its project", async () => {
    const portal = await createPortal();
    const { post, replica } = await startDbtPortal(portal, {
      objective: '99%',
    });
    const dbt = new FakeDbt(portal, {
      orders: { meta: { data_refresh: { objective: 0.999 } } },
      users: {},
    });
    await post(dbt.run().manifest);
    await replica.discover();
    const { items } = await replica.api.ok('get', '/reliability?type=table');
    expect(items.map(item => [item.title, item.objective.target])).toEqual([
      ['orders', 0.999],
      ['users', 0.99],
    ]);
  });

  it('keeps the sums of a past period for many dashboards, but not past a new dashboard', async () => {
    const { portal, edit, report } = await start(
      Object.fromEntries(range(1001).map(index => [`d${index}`, {}])),
    );
    const hour = `from=${iso('01-04 08:00')}&to=${iso('01-04 09:00')}`;
    portal.pass('30m');
    expect((await report(hour)).hours.d0).toEqual({ trouble: 0.5 });
    portal.pass('1h');
    expect((await report(hour)).hours.d0).toEqual({ trouble: 1 });
    await edit('late', {});
    expect((await report(hour)).hours).toMatchObject({
      d0: { trouble: 1 },
      late: { unknown: 1 },
    });
  });

  it('downloads as CSV in which a title stays text', async () => {
    const { api } = await startOutage();
    const { text } = await api.send(
      'get',
      '/reliability?format=csv&owner=sales',
    );
    expect(parse(text, { columns: true })).toEqual([
      expect.objectContaining({
        entity_ref: 'resource:default/board',
        title: `'=1+1;"x"`,
        trusted: '0.75',
        seconds_trouble: '3600',
        previous_trusted: '',
        objective: '0.995',
      }),
    ]);
  });

  it("goes to a team once a month, naming only the team's own", async () => {
    const config = { monthlyReports: { sales: 'owner' } };
    const { portal, recordHistory, deliver } = await startOutage(config);
    const other = await portal.start(config);
    const reportsAt = async time => {
      portal.setTime(time);
      await Promise.all([recordHistory(), other.recordHistory()]);
      await deliver();
      return portal.inbox.filter(({ key }) => key.startsWith('reliability'));
    };

    expect(await reportsAt('02-01 07:59')).toEqual([]);
    await reportsAt('02-01 08:00');
    const sent = await reportsAt('02-02 08:00');
    expect(sent).toMatchObject([
      {
        recipient: 'group:default/sales',
        title: expect.stringContaining('sales in January 2027: 28.76%'),
      },
    ]);
    expect(sent[0].lines.join()).toContain('Missed their objective: =1+1');
    expect(JSON.stringify(sent)).not.toMatch(/orders|view/);
    expect(await reportsAt('03-01 09:00')).toHaveLength(2);
  });
});
