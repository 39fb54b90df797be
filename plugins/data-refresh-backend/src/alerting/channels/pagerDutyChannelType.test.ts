import type { AlertMessage } from 'backstage-plugin-data-refresh-node';
import { alert, oversized } from './__testUtils__/messages';
import {
  startPagerDuty,
  type PagerDutyPeer,
} from './__testUtils__/startPagerDuty';
import { pagerDutyChannelType } from './pagerDutyChannelType';

describe('the pagerduty channel', () => {
  let peer: PagerDutyPeer;
  const send = (message: AlertMessage) =>
    pagerDutyChannelType.send(
      pagerDutyChannelType.settingsSchema.parse({
        url: peer.url,
        routingKey: peer.routingKey,
      }),
      message,
      { signal: new AbortController().signal },
    );

  beforeEach(async () => {
    peer = await startPagerDuty();
  });
  afterEach(() => peer.close());

  it.each(['recovery', 'unmonitored'] as const)(
    'holds one incident open until: %s',
    async type => {
      await send(alert);
      await send({ ...alert, id: 'msg_2', type: 'reminder' });
      expect([...peer.open]).toEqual([alert.key]);

      await send({ ...alert, id: 'msg_3', type });
      expect([...peer.open]).toEqual([]);
      expect(peer.received.map(event => event.event_action)).toEqual([
        'trigger',
        'trigger',
        'resolve',
      ]);
      expect(peer.received[0]).toMatchObject({
        payload: { summary: alert.title, source: 'resource:default/arr' },
        links: [{ href: alert.link }],
      });
    },
  );

  it('sends a notice as a change, which opens nothing', async () => {
    await send({ ...alert, type: 'notice', dashboard: undefined });

    expect(peer.requests[0].path).toBe('/v2/change/enqueue');
    expect(peer.received).toMatchObject([
      { payload: { summary: alert.title } },
    ]);
    expect([...peer.open]).toEqual([]);
  });

  it('fits the limits, and resolves under a key that was too long', async () => {
    const message = { ...oversized, key: 'k'.repeat(300) };
    await send(message);
    expect(peer.open.size).toBe(1);
    expect(peer.received[0].payload?.custom_details?.details).toContain(
      '400 rows',
    );

    await send({ ...message, type: 'recovery' });
    expect(peer.open.size).toBe(0);
  });
});
