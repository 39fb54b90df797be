import type { AlertMessage } from 'backstage-plugin-data-refresh-node';
import { eventually } from '../../query/engine/__testUtils__/eventually';
import {
  alert,
  failureOf,
  filledWith,
  markup,
  oversized,
} from './__testUtils__/messages';
import {
  startNotifications,
  type NotificationsPeer,
} from './__testUtils__/startNotifications';
import { createNotificationsChannelType } from './createNotificationsChannelType';

describe('the notifications channel', () => {
  let peer: NotificationsPeer;
  const recipient = 'group:default/finance';
  const send = (message: AlertMessage, signal = new AbortController().signal) =>
    createNotificationsChannelType(peer.service).send({}, message, {
      recipient,
      signal,
    });

  beforeEach(async () => {
    peer = await startNotifications();
  });
  afterEach(() => peer.close());

  it('gives a recovery an entry of its own in the inbox, which a repeat replaces', async () => {
    await send(alert);
    await send({ ...alert, id: 'msg_2', type: 'recovery' });

    expect(peer.received).toMatchObject([
      {
        recipients: { type: 'entity', entityRef: recipient },
        payload: {
          title: alert.title,
          description: expect.stringContaining(alert.lines.join('\n')),
          link: alert.link,
          scope: alert.id,
          severity: 'high',
        },
      },
      { payload: { scope: 'msg_2', severity: 'normal' } },
    ]);
  });

  it('fits the limits, and keeps the total', async () => {
    await send(oversized);
    const { description } = peer.received[0].payload;

    expect(description?.length).toBeLessThanOrEqual(3000);
    expect(description).toContain('400 rows');
  });

  it('leaves no tag, link or mention, and other text as it is', async () => {
    const ordinary = 'R&D: n < 5, m <= 6 (a@example.com)';
    await send(markup);
    await send(filledWith(ordinary));
    const [{ title, description }, plain] = peer.received.map(
      sent => sent.payload,
    );

    expect(`${title} ${description}`).not.toMatch(/<|]\(|@here/);
    expect(plain.title).toBe(ordinary);
  });

  it.each([
    [400, 'Refused with HTTP 400'],
    [404, 'Refused with HTTP 404. Is the notifications plugin installed?'],
    [429, 'Refused with HTTP 429'],
    [500, 'Refused with HTTP 500'],
  ])('names a %i, and has it tried again', async (status, message) => {
    peer.replyNext({ status });

    expect(await failureOf(send(alert))).toEqual({
      name: 'DeliveryError',
      message,
    });
  });

  it('gives up on a plugin that never answers', async () => {
    const controller = new AbortController();
    peer.replyNext('silence');
    const failure = failureOf(send(alert, controller.signal));
    await eventually(() => expect(peer.requests).toHaveLength(1));
    controller.abort();

    expect(await failure).toMatchObject({ message: 'No answer came in time' });
  });
});
