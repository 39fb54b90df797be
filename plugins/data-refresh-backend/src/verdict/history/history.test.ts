import { findLast, range } from 'lodash';
import { Dice } from '../../__testUtils__/model/Dice';
import { startPushed } from '../../__testUtils__/pushedPortal';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';
import { at } from '../../__testUtils__/times';
import { Changes } from '../../platform/Changes';
import { findVerdictSince } from './findVerdictSince';

describePortal('the history of verdicts', createPortal => {
  const start = async dashboards =>
    startPushed(await createPortal(), dashboards);
  const countRows = async ({ db }) =>
    (await db('verdict_intervals')).length +
    (await db('status_changes')).length;

  it('dates a change by time alone at its deadline, also downstream and with no sweep', async () => {
    const { portal, succeed, verdicts } = await start({
      orders: {},
      view: { deadline: 'upstream', dependsOn: ['orders'] },
      board: { schedule: { every: '1d' }, dependsOn: ['view'] },
    });
    portal.setTime('01-04 08:10');
    await succeed('orders', 'board');
    portal.setTime('01-07 00:00');
    await succeed('orders');

    expect(await verdicts('orders')).toEqual([
      '04 08:00 awaiting_first_run',
      '04 08:10 up_to_date',
      '04 10:10 stale',
      '07 00:00 up_to_date',
    ]);
    expect(await verdicts('view')).toEqual([
      '04 08:00 awaiting_first_run',
      '04 08:10 up_to_date',
      '04 10:10 upstream_problem',
      '07 00:00 up_to_date',
    ]);
    expect((await verdicts('board')).slice(2)).toEqual([
      '04 10:10 upstream_problem',
      '06 08:10 stale',
    ]);
  });

  it('keeps trouble that came and went unseen, along the links of its time', async () => {
    const { portal, succeed, fail, edit, verdicts } = await start({
      orders: {},
      early: { dependsOn: ['orders'] },
      late: {},
    });
    await succeed('orders', 'early', 'late');
    portal.pass('10m');
    await fail('orders');
    portal.pass('1m');
    await succeed('orders');
    await edit('early', { dependsOn: [] });
    await edit('late', { dependsOn: ['orders'] });

    expect(await verdicts('early')).toEqual([
      '04 08:00 up_to_date',
      '04 08:10 upstream_problem',
      '04 08:11 up_to_date',
    ]);
    expect(await verdicts('late')).toEqual(['04 08:00 up_to_date']);
  });

  it('costs a healthy run no row', async () => {
    const { portal, succeed, sweep, recordHistory } = await start({
      orders: {},
      view: { deadline: 'upstream', dependsOn: ['orders'] },
    });
    await succeed('orders');
    await recordHistory();
    const before = await countRows(portal);
    for (const _ of range(4)) {
      portal.pass('1h');
      await sweep();
      await succeed('orders');
    }
    expect(await countRows(portal)).toBe(before);
  });

  it('is recorded once by replicas that do so at the same time', async () => {
    const { portal, succeed, verdicts, recordHistory } = await start({ a: {} });
    const other = await portal.start();
    await succeed('a');
    portal.pass('3h');
    await Promise.all([recordHistory(), other.recordHistory()]);
    expect(await verdicts('a')).toEqual([
      '04 08:00 up_to_date',
      '04 10:00 stale',
    ]);
    expect(await countRows(portal)).toBe(3);
  });

  it('forgets what only a fast clock saw, and keeps what happened meanwhile', async () => {
    const { portal, succeed, fail, sweep, verdicts, recordHistory } =
      await start({ a: {}, b: {} });
    await succeed('a', 'b');
    portal.setTime('01-05 08:10');
    await fail('b');
    await sweep();
    await recordHistory();
    portal.setTime('01-04 08:11');
    await sweep();
    portal.setTime('01-04 11:00');

    expect(await verdicts('a')).toEqual([
      '04 08:00 up_to_date',
      '04 10:00 stale',
    ]);
    expect(await verdicts('b')).toEqual([
      '04 08:00 up_to_date',
      '04 08:11 failing',
    ]);
  });

  it('goes on after a gap in the catalog, and does not pass to another team', async () => {
    const { portal, api, succeed, edit, syncCatalog, verdicts } = await start({
      a: {},
      b: {},
    });
    await succeed('a');
    portal.pass('10m');
    portal.entities.delete('a');
    await syncCatalog();
    portal.pass('20m');
    await edit('a', {});
    const { days } = await api.ok('get', `${pathOf('a')}/verdicts`);
    expect(days).toHaveLength(90);
    expect(days.at(-1)).toMatchObject({
      date: '2027-01-04',
      time: { upToDate: 600_000, unknown: 8 * 3_600_000 + 1_200_000 },
    });

    await edit('a', { owner: 'sales', location: 'url:https://example.com/b' });
    expect(await verdicts('a')).toEqual(['04 08:30 awaiting_first_run']);
  });

  it('begins at the upgrade, whatever the deadlines before it', async () => {
    const { portal, succeed, verdicts } = await start({
      a: {},
      b: { schedule: { every: '7d' } },
    });
    await succeed('a', 'b');
    await portal.db('status_changes').delete();
    await portal.db('status').update({ changes_at: 0 });
    portal.setTime('01-05 12:00');
    expect(await verdicts('a')).toEqual(['05 12:00 stale']);
    expect(await verdicts('b')).toEqual(['05 12:00 up_to_date']);
  });

  it('says since when a dashboard has had its verdict, with no board', async () => {
    const { portal, succeed, fail } = await start({ a: {} });
    const { db } = portal;
    const context = { db, clock: () => portal.now, changes: new Changes() };
    const [{ id }] = await db('dashboards');
    const since = verdict => findVerdictSince(context, id, verdict);

    expect(await since('awaiting_first_run')).toBeNull();
    await succeed('a');
    portal.pass('1m');
    await fail('a');
    portal.pass('1m');
    await succeed('a');
    expect(await since('up_to_date')).toBe(at('01-04 08:02'));
    portal.pass('1d');
    expect(await since('stale')).toBe(at('01-04 10:02'));
  });

  it('has the verdict that the list showed at each moment, in a graph with cycles', async () => {
    const dice = new Dice(7);
    const names = range(8).map(index => `d${index}`);
    const termsOf = name => ({
      dependsOn: names.filter(other => other !== name && dice.chance(0.13)),
      state: dice.chance(0.15) ? 'paused' : 'active',
      ...dice.pick([
        {},
        {},
        { schedule: { every: '4h' } },
        { deadline: 'upstream' },
      ]),
    });
    const { portal, api, succeed, fail, edit } = await start(
      Object.fromEntries(names.map(name => [name, {}])),
    );
    const shown = [];
    for (const _ of range(40)) {
      const name = dice.pick(names);
      await dice.pick([
        () => succeed(...names),
        () => succeed(name),
        () => fail(name),
        () => edit(name, termsOf(name)),
        () => edit(name, termsOf(name)),
      ])();
      portal.pass(dice.pick(['1m', '50m', '150m']));
      const { items } = await api.ok('get', '/dashboards');
      shown.push(...items.map(row => [row.name, portal.now, row.verdict]));
      portal.pass('1s');
    }

    const recorded = new Map();
    for (const name of names) {
      const { items } = await api.ok('get', `${pathOf(name)}/verdicts`);
      recorded.set(name, items.reverse());
    }
    expect(new Set(shown.map(each => each[2])).size).toBeGreaterThan(5);
    expect(
      shown.map(([name, time]) => [
        name,
        time,
        findLast(recorded.get(name), ({ from }) => Date.parse(from) <= time)
          .verdict,
      ]),
    ).toEqual(shown);
  });
});
