import { BROKEN } from '../../__testUtils__/entities';
import { describePortal } from '../../__testUtils__/TestPortal';
import { HttpPeer } from '../../alerting/channels/__testUtils__/HttpPeer';

describePortal('watching the scheduler', createPortal => {
  it('pings the dead-man switch only while sweeps succeed', async () => {
    const peer = await HttpPeer.start('/ping/CANARY', () => ({ status: 500 }));
    const portal = await createPortal();
    const { pingHeartbeat, sweep } = await portal.start({
      heartbeat: { url: peer.url },
    });
    await pingHeartbeat();
    await sweep();
    await pingHeartbeat();
    portal.pass('2m');
    await pingHeartbeat();
    await peer.close();

    expect(peer.requests).toHaveLength(1);
    expect(portal.logs).toEqual([expect.stringContaining('HTTP 500')]);
    expect(portal.logs.join()).not.toContain('CANARY');
  });

  it('reports sweep lag, queue depth, runs and verdicts', async () => {
    const portal = await createPortal();
    portal.declare('broken', BROKEN);
    portal.declare('waiting', { schedule: { every: '1h' } });
    const { metrics, run, sweep } = await portal.start();
    await run('broken');
    await sweep();
    portal.pass('7s');
    expect((await metrics.collect()).filter(point => point.value > 0)).toEqual([
      {
        name: 'data_refresh.runs',
        value: 1,
        status: 'failed',
        source: 'files',
      },
      { name: 'data_refresh.sweep.lag', value: 7 },
      { name: 'data_refresh.queue.depth', value: 1 },
      { name: 'data_refresh.dashboards', value: 1, verdict: 'failing' },
      {
        name: 'data_refresh.dashboards',
        value: 1,
        verdict: 'awaiting_first_run',
      },
      { name: 'data_refresh.attention', value: 1, verdict: 'failing' },
    ]);
  });
});
