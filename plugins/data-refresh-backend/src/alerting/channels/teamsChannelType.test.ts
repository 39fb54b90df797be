import { HttpPeer } from './__testUtils__';
import {
  alert,
  failureOf,
  filledWith,
  markup,
  oversized,
} from './__testUtils__/messages';
import { teamsChannelType } from './teamsChannelType';

describe('the teams channel', () => {
  let peer;
  let cards;
  beforeEach(async () => {
    cards = [];
    peer = await HttpPeer.start('/invoke?sig=CANARY', ({ body }) => {
      const {
        type,
        attachments: [{ contentType, content }],
      } = JSON.parse(body);
      cards.push(content);
      const fits =
        type === 'message' &&
        contentType === 'application/vnd.microsoft.card.adaptive' &&
        Buffer.byteLength(body) < 28_000;
      return { status: fits ? 202 : 400, body: '' };
    });
  });
  afterEach(() => peer.close());

  const send = message =>
    teamsChannelType.send({ url: peer.url }, message, {
      signal: AbortSignal.timeout(20_000),
    });
  const textsOf = card => card.body.map(block => block.inlines[0].text);
  const runbook = { title: 'Runbook', url: 'https://wiki.example.com/arr' };

  it('posts a card with the lines, the rows and a button for each link', async () => {
    await send({ ...alert, links: [runbook] });
    expect(textsOf(cards[0])).toEqual([
      alert.title,
      ...alert.lines,
      '2 rows:',
      'month | n',
      '2027-02 | 2',
      'NULL | 3',
    ]);
    expect(cards[0].actions).toEqual([
      { type: 'Action.OpenUrl', title: 'Open in Backstage', url: alert.link },
      { type: 'Action.OpenUrl', ...runbook },
    ]);
  });

  it("keeps users' text out of Markdown, mentions and date functions", async () => {
    await send(markup);
    await send(filledWith('<at>Everyone</at> {{DATE(2027-01-01T00:00:00Z)}}'));
    for (const block of cards.flatMap(card => card.body)) {
      expect(block).toMatchObject({
        type: 'RichTextBlock',
        inlines: [{ type: 'TextRun' }],
      });
    }
    expect(textsOf(cards[0])[0]).toContain('[pay](https://example.com)');
    expect(JSON.stringify(cards[1])).not.toMatch(/<\/?at|\{\{DATE/);
  });

  it('stays within the size that Teams takes', async () => {
    const links = Array(2).fill({
      ...runbook,
      url: runbook.url.padEnd(1000, 'x'),
    });
    for (const message of [
      oversized,
      filledWith('語'.repeat(9000), 3),
      filledWith('<at'.repeat(9000), 3),
    ]) {
      expect(await failureOf(send({ ...message, links }))).toBeUndefined();
    }
  });
});
