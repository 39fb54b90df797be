import { eventually } from '../../query/engine/__testUtils__/eventually';
import { pagerDutyChannelType, slackChannelType, webhookChannelType } from '.';
import { startPagerDuty, startSlack, startWebhook } from './__testUtils__';
import { alert, failureOf } from './__testUtils__/messages';

async function slack() {
  const peer = await startSlack();
  return {
    peer,
    send: (signal: AbortSignal) =>
      slackChannelType.send(peer, alert, { signal }),
  };
}

async function pagerDuty() {
  const peer = await startPagerDuty();
  return {
    peer,
    send: (signal: AbortSignal) =>
      pagerDutyChannelType.send(peer, alert, { signal }),
  };
}

async function webhook() {
  const peer = await startWebhook();
  return {
    peer,
    send: (signal: AbortSignal) =>
      webhookChannelType.send(peer, alert, { signal }),
  };
}

describe.each([
  ['slack', slack],
  ['pagerduty', pagerDuty],
  ['webhook', webhook],
])('an attempt on %s', (_, start) => {
  let channel: Awaited<ReturnType<typeof start>>;
  const attempt = (signal = new AbortController().signal) =>
    failureOf(channel.send(signal));

  beforeEach(async () => {
    channel = await start();
  });
  afterEach(async () => {
    jest.restoreAllMocks();
    await channel.peer.close();
  });

  it.each([
    [400, true],
    [403, true],
    [410, true],
    [408, false],
    [429, false],
    [500, false],
  ])(
    'that gets a %i keeps nothing of what was echoed',
    async (status, permanent) => {
      channel.peer.replyNext({ status });

      expect(await attempt()).toEqual({
        name: 'DeliveryError',
        message: `Refused with HTTP ${status}`,
        permanent,
      });
      expect(channel.peer.requests).toHaveLength(1);
    },
  );

  it.each([
    ['30', 30_000],
    ['Thu, 04 Mar 2027 08:02:00 GMT', 120_000],
    ['Thu, 04 Mar 2027 07:00:00 GMT', 0],
    ['-1', undefined],
    ['soon', undefined],
  ])('reads Retry-After: %s', async (header, retryAfterMs) => {
    jest.spyOn(Date, 'now').mockReturnValue(Date.parse('2027-03-04T08:00:00Z'));
    channel.peer.replyNext({ status: 429, headers: { 'retry-after': header } });

    expect(await attempt()).toMatchObject({ permanent: false, retryAfterMs });
  });

  it('follows no redirect', async () => {
    channel.peer.replyNext({
      status: 307,
      headers: { location: channel.peer.url },
    });

    expect(await attempt()).toMatchObject({
      message: 'Refused with HTTP 307',
      permanent: true,
    });
    expect(channel.peer.requests).toHaveLength(1);
  });

  it('does not wait for the end of a refusal', async () => {
    channel.peer.replyNext({ status: 503, endless: true });

    expect(await attempt()).toMatchObject({ message: 'Refused with HTTP 503' });
  });

  it('gives up on a peer that never answers', async () => {
    const controller = new AbortController();
    channel.peer.replyNext('silence');
    const failure = attempt(controller.signal);
    await eventually(() => expect(channel.peer.requests).toHaveLength(1));
    controller.abort();

    expect(await failure).toEqual({
      name: 'DeliveryError',
      message: 'No answer came in time',
    });
  });

  it('names only the code of a failed connection', async () => {
    await channel.peer.close();

    expect(await attempt()).toEqual({
      name: 'DeliveryError',
      message: 'The connection failed (ECONNREFUSED)',
    });
  });
});
