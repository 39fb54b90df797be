import { randomBytes } from 'node:crypto';
import type { AlertMessage } from 'backstage-plugin-data-refresh-node';
import {
  alert,
  failureOf,
  filledWith,
  manyRows,
  oversized,
} from './__testUtils__/messages';
import { startWebhook, type WebhookPeer } from './__testUtils__/startWebhook';
import { webhookChannelType } from './webhookChannelType';

describe('the webhook channel', () => {
  let peer: WebhookPeer;
  const send = (message: AlertMessage, secret = peer.secret) =>
    webhookChannelType.send(
      webhookChannelType.settingsSchema.parse({ url: peer.url, secret }),
      message,
      {
        signal: new AbortController().signal,
      },
    );

  beforeEach(async () => {
    peer = await startWebhook();
  });
  afterEach(() => peer.close());

  it('signs the message, under the same id on every attempt', async () => {
    peer.replyNext({ status: 500 });
    await failureOf(send(alert));
    await send(alert);

    const { type, createdAt, ...data } = alert;
    expect(peer.received).toEqual([
      { type: 'data_refresh.alert', timestamp: createdAt, data },
    ]);
    expect(peer.requests.map(({ headers }) => headers['webhook-id'])).toEqual([
      alert.id,
      alert.id,
    ]);
  });

  it('is refused by a receiver that has another secret', async () => {
    expect(
      await failureOf(send(alert, randomBytes(24).toString('base64'))),
    ).toMatchObject({
      message: 'Refused with HTTP 401',
    });
  });

  it.each([
    ['400 rows', manyRows, 10],
    ['wide rows', filledWith('x'.repeat(200), 20), 3],
    ['too much of everything', oversized, 0],
  ])('shortens %s, and keeps the total', async (_, message, rows) => {
    await send(message);
    const { evidence } = peer.received[0].data;

    expect(evidence?.rows).toHaveLength(rows);
    expect(evidence?.totalRows).toBe(400);
  });
});
