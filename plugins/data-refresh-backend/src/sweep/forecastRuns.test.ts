import fc from 'fast-check';
import { map } from 'lodash';
import { BROKEN, sql } from '../__testUtils__/entities';
import { pathOf } from '../__testUtils__/TestClient';
import { describePortal } from '../__testUtils__/TestPortal';
import { iso } from '../__testUtils__/times';

const PREVIEW = `${pathOf('arr')}/schedule-preview`;
const SETTINGS = `${pathOf('arr')}/settings`;

describePortal('the preview of a schedule', createPortal => {
  async function start(refresh) {
    const portal = await createPortal();
    portal.declare('arr', refresh);
    const replica = await portal.start();
    const preview = async schedule =>
      (await replica.api.ok('post', PREVIEW, { schedule })).runs;
    return { ...replica, portal, preview };
  }

  it('counts an interval from the last slot, also after a Run now, and changes nothing', async () => {
    const { api, portal, preview, run, work } = await start({
      schedule: { times: '08:30' },
    });
    portal.setTime('01-04 08:30');
    await work();
    portal.pass('10m');
    await run('arr');
    const before = await api.dashboard('arr');

    expect(map(await preview({ every: '24h' }), 'at')).toEqual(
      ['05', '06', '07', '08', '09'].map(day => iso(`01-${day} 08:30`)),
    );
    expect(await api.dashboard('arr')).toEqual(before);
  });

  it('starts with a retry, and leaves out the slots that wait for it', async () => {
    const { live, preview, work } = await start({
      schedule: { every: '1h' },
      ...BROKEN,
    });
    await work();
    await live('6m');
    expect((await preview({ times: ['08:10', '09:00'] })).slice(0, 2)).toEqual([
      { at: iso('01-04 08:21'), isRetry: true },
      { at: iso('01-04 09:00'), isRetry: false },
    ]);
    expect(await preview('manual')).toEqual([]);
  });

  it('expects a pushed refresh an interval after its last good run', async () => {
    const { api, portal, preview } = await start({
      source: 'push',
      datasets: undefined,
    });
    await api.report('arr', { id: 1, status: 'succeeded' });
    portal.pass('20m');
    expect(map(await preview({ every: '1h' }), 'at').slice(0, 2)).toEqual([
      iso('01-04 09:00'),
      iso('01-04 10:00'),
    ]);
  });

  it('has the run that upstream has made due, on a return to `after: upstream`', async () => {
    const { api, portal, preview, syncCatalog, work } = await start({});
    portal.declare('rates', { schedule: { every: '1h' } });
    portal.declare(
      'arr',
      { schedule: { after: 'upstream' } },
      { dependsOn: ['rates'] },
    );
    await syncCatalog();
    await api.ok('patch', SETTINGS, { schedule: 'manual' });
    await work();
    expect(await preview(undefined)).toEqual([]);
    expect(await preview(null)).toEqual([
      { at: iso('01-04 08:00'), isRetry: false },
    ]);
  });

  it('shows anyone who sees a paused dashboard what resuming would lead to', async () => {
    const { api } = await start({
      schedule: { times: '09:00' },
      state: 'paused',
    });
    const { runs } = await api.as('sales').ok('post', PREVIEW, {});
    expect(runs[0].at).toBe(iso('01-04 09:00'));
    expect((await api.dashboard('arr')).state).toBe('paused');
  });

  it('refuses what applying would refuse', async () => {
    const { api } = await start({});
    const { status, body } = await api.send('post', PREVIEW, {
      body: { schedule: { times: '25:00' } },
    });
    expect([status, body.error.message]).toEqual([
      400,
      expect.stringContaining('Expected a time of day'),
    ]);
  });

  const schedules = fc.constantFrom(
    { every: '10m' },
    { every: '24h' },
    { times: ['05:50', '08:20'] },
    { cron: '15 */2 * * *' },
  );
  const cases = fc.record({
    before: fc.oneof(schedules, fc.constant('manual')),
    after: schedules,
    broken: fc.boolean(),
    steps: fc.array(fc.constantFrom('runNow', '1m', '25m', '5h'), {
      minLength: 1,
      maxLength: 4,
    }),
    unswept: fc.constantFrom('1s', '20m', '3h'),
  });

  it.each(fc.sample(cases, { seed: 7, numRuns: 12, unbiased: true }))(
    'names the runs that do come: %j',
    async ({ before, after, broken, steps, unswept }) => {
      const { api, portal, preview, run, syncCatalog, work } = await start({
        schedule: before,
        ...(broken && BROKEN),
      });
      await work();
      for (const step of steps) {
        if (step === 'runNow') {
          await run('arr');
        } else {
          portal.pass(step);
          await work();
        }
      }
      portal.declare('arr', { schedule: before, ...sql('select 1 as n') });
      await syncCatalog();
      portal.pass(unswept);

      const previewed = (await preview(after)).slice(0, 3);
      await api.ok('patch', SETTINGS, { schedule: after });
      expect((await preview(undefined)).slice(0, 3)).toEqual(previewed);
      const earlier = (await api.runs('arr')).length;
      await work();
      for (const { at } of previewed) {
        for (const time of [Date.parse(at) - 1000, Date.parse(at)]) {
          portal.now = Math.max(portal.now, time);
          await work();
        }
      }
      const runs = (await api.runs('arr'))
        .slice(earlier)
        .filter(({ status }) => status !== 'skipped');
      expect(previewed).toHaveLength(3);
      expect(
        runs.map(({ queuedAt, trigger }) => ({
          at: queuedAt,
          isRetry: trigger === 'retry',
        })),
      ).toEqual(previewed);
    },
  );
});
