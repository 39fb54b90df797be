import type { AlertMessage } from 'backstage-plugin-data-refresh-node';
import {
  alert,
  failureOf,
  manyRows,
  markup,
  oversized,
} from './__testUtils__/messages';
import { startSlack, type SlackPeer } from './__testUtils__/startSlack';
import { slackChannelType } from './slackChannelType';

describe('the slack channel', () => {
  let peer: SlackPeer;
  const send = (message: AlertMessage) =>
    slackChannelType.send(
      slackChannelType.settingsSchema.parse({ url: peer.url }),
      message,
      {
        signal: new AbortController().signal,
      },
    );
  const texts = () => peer.received[0].blocks.map(block => block.text.text);

  beforeEach(async () => {
    peer = await startSlack();
  });
  afterEach(() => peer.close());

  it('links to the runbook, whose address cannot end the link', async () => {
    await send({
      ...alert,
      links: [{ title: 'Runbook', url: 'https://example.com/?a=|>' }],
    });
    expect(texts().at(-1)).toBe('<https://example.com/?a=%7C&gt;|Runbook>');
  });

  it('says what is wrong, with the rows and a link', async () => {
    await send(alert);

    expect(peer.received[0].text).toBe(alert.title);
    expect(texts()).toEqual([
      alert.title,
      alert.lines.join('\n'),
      '```2 rows:\nmonth | n\n2027-02 | 2\nNULL | 3```',
      '<https://portal.example.com/data-refresh/arr?tab=checks&amp;run=7|Open in Backstage>',
    ]);
  });

  it('leaves out the sections that would be empty', async () => {
    await send({ ...alert, lines: [], evidence: undefined });

    expect(texts()).toHaveLength(2);
  });

  it.each([
    ['400 rows', manyRows],
    ['too much of everything', oversized],
  ])('shortens %s, and keeps the total', async (_, message) => {
    await send(message);

    expect(texts()[2]).toMatch(/^```\d+ of 400 rows:/);
  });

  it("keeps users' text as text", async () => {
    await send(markup);
    const [title, lines, evidence] = texts();

    expect([peer.received[0].text, title, lines, evidence].join()).not.toMatch(
      /[<>]/,
    );
    expect(lines).toContain('&lt;!channel&gt;');
    expect(evidence.match(/```/g)).toHaveLength(2);
    expect(peer.received[0].blocks.slice(1, 3)).toMatchObject([
      { text: { type: 'plain_text' } },
      { text: { verbatim: true } },
    ]);
  });

  it('does not take a web page for a delivery, nor read all of it', async () => {
    peer.replyNext({ status: 200, body: '<p>'.repeat(1000), endless: true });

    expect(await failureOf(send(alert))).toMatchObject({
      message: 'The HTTP 200 reply was not "ok". Check the URL',
    });
  });
});
