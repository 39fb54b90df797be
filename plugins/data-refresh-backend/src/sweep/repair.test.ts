import { BROKEN, sql } from '../__testUtils__/entities';
import { pathOf } from '../__testUtils__/TestClient';
import { describePortal, eventually } from '../__testUtils__/TestPortal';
import { iso } from '../__testUtils__/times';

const REPAIRED = sql('select 2 as n');

describePortal('a failing manual dashboard', createPortal => {
  async function start() {
    const portal = await createPortal();
    portal.declare('arr', BROKEN);
    const replica = await portal.start({
      admins: 'platform',
      plans: { team: { owners: 'finance' } },
    });
    await replica.run('arr');
    return {
      ...replica,
      portal,
      async edit(refresh) {
        portal.declare('arr', refresh);
        await replica.syncCatalog();
      },
      /** The runs after the first, once two more days have passed. */
      async laterRuns() {
        await replica.work();
        await replica.live('2d', '1d');
        return (await replica.api.runs('arr'))
          .slice(1)
          .map(run => `${run.trigger} ${run.status}`);
      },
    };
  }

  it('is retried when its query is repaired, and not for another edit', async () => {
    const { api, edit, laterRuns } = await start();
    await edit({ ...BROKEN, operators: 'support' });
    expect(await laterRuns()).toEqual([]);

    await edit(REPAIRED);
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'failing',
      nextRunAt: iso('01-06 08:00'),
      nextRunIsRetry: true,
    });
    expect(await laterRuns()).toEqual(['retry succeeded']);
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'not_scheduled',
      failure: null,
      nextRunAt: null,
    });
  });

  it('is retried once for each new query, and gives the new reason', async () => {
    const { api, edit, laterRuns } = await start();
    await edit(sql('select another_mistake'));
    expect(await laterRuns()).toEqual(['retry failed']);
    expect(await api.dashboard('arr')).toMatchObject({
      failure: { detail: expect.stringContaining('another_mistake') },
      nextRunAt: null,
      nextRunIsRetry: false,
    });

    await edit(REPAIRED);
    expect(await laterRuns()).toEqual(['retry failed', 'retry succeeded']);
  });

  it('is retried when the repair comes during a run of the old query', async () => {
    const { api, edit, gate, laterRuns, runner } = await start();
    gate.hold();
    await api.runNow('arr');
    await eventually(() => gate.held.length);
    await edit(REPAIRED);
    gate.release();
    await runner.idle();
    expect(await laterRuns()).toEqual(['on_demand failed', 'retry succeeded']);
  });

  it('stays cancelled when someone cancels the retry', async () => {
    const { api, edit, laterRuns, sweep } = await start();
    await edit(REPAIRED);
    await sweep();
    await api.cancel((await api.dashboard('arr')).activeRun);
    expect(await laterRuns()).toEqual(['retry cancelled']);
  });

  it.each([
    ['it is paused', 'patch', `${pathOf('arr')}/settings`, { state: 'paused' }],
    [
      'its plan is suspended',
      'put',
      '/plans/team/suspension',
      { reason: 'Unpaid' },
    ],
  ])('waits with the retry while %s', async (_, method, url, body) => {
    const { api, edit, laterRuns } = await start();
    await api.as('platform').ok(method, url, body);
    await edit(REPAIRED);
    expect(await laterRuns()).toEqual([]);

    expect(await api.dashboard('arr')).toMatchObject({
      nextRunAt: null,
      nextRunIsRetry: false,
    });
    await api.as('platform').ok('delete', url);
    expect(await laterRuns()).toEqual(['retry succeeded']);
  });
});
