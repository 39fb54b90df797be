import { execSync } from 'node:child_process';
import type { AlertMessage } from 'backstage-plugin-data-refresh-node';
import { eventually } from '../../query/engine/__testUtils__/eventually';
import { alert, failureOf, markup, oversized } from './__testUtils__/messages';
import { SmtpPeer } from './__testUtils__/SmtpPeer';
import { emailChannelType } from './emailChannelType';

describe('the email channel', () => {
  let peer: SmtpPeer;
  const send = (
    message: AlertMessage,
    {
      url = peer.url,
      ca = undefined,
      recipient = 'finance@example.com',
      signal = new AbortController().signal,
    } = {},
  ) =>
    emailChannelType.send(
      emailChannelType.settingsSchema.parse({
        url,
        ca,
        from: 'Portal <portal@example.com>',
      }),
      message,
      { recipient, signal },
    );

  beforeEach(async () => {
    peer = await SmtpPeer.start();
  });
  afterEach(() => peer.close());

  it.each([
    ['IP:127.0.0.1', 1],
    ['DNS:relay.example.com', 0],
  ])(
    'trusts a private certificate for %s only by `ca`, and only for that host',
    async (host, sent) => {
      const pem = execSync(
        `openssl req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=relay -addext subjectAltName=${host}`,
        { encoding: 'utf8', stdio: 'pipe' },
      );
      await peer.close();
      peer = await SmtpPeer.start({ key: pem, cert: pem });

      await expect(send(alert)).rejects.toThrow(
        /certificate is not trusted.*email\.ca/,
      );
      const outcome = await send(alert, { ca: pem }).then(() => 'sent', String);
      expect(outcome).toMatch(sent ? 'sent' : 'for another host name');
      expect(peer.received).toHaveLength(sent);
    },
  );

  it('says what is wrong, with the rows and a link', async () => {
    await send(alert);

    expect(peer.received).toMatchObject([
      {
        recipients: ['finance@example.com'],
        from: { name: 'Portal', address: 'portal@example.com' },
        subject: alert.title,
      },
    ]);
    for (const part of [...alert.lines, '2027-02 | 2', alert.link]) {
      expect(peer.received[0].text).toContain(part);
    }
  });

  it('repeats a message under its id, and threads those of an incident', async () => {
    await send(alert);
    await send(alert);
    await send({ ...alert, id: 'msg_2', type: 'recovery' });
    await send({ ...alert, id: 'msg_3', key: 'incident-2' });
    const [first, repeat, recovery, other] = peer.received;

    expect(repeat.messageId).toBe(first.messageId);
    expect(recovery.messageId).not.toBe(first.messageId);
    expect(recovery.references).toBe(first.references);
    expect(other.references).not.toBe(first.references);
  });

  it('shortens a long message, and keeps the total', async () => {
    await send(oversized);

    expect(peer.received[0].text).toContain('10 of 400 rows');
  });

  it("lets users' text add no header, recipient or HTML", async () => {
    await send(markup);
    const [mail] = peer.received;

    expect(mail.recipients).toEqual(['finance@example.com']);
    expect(mail.headers.map(({ key }) => key)).not.toContain('bcc');
    expect(mail.html).toBeUndefined();
  });

  it.each([
    '',
    'a@example.com, b@example.com',
    'a@example.com\r\nBcc: b@example.com',
    'a@example.com\n',
  ])('refuses the recipient %j', async recipient => {
    expect(await failureOf(send(alert, { recipient }))).toMatchObject({
      permanent: true,
    });
    expect(peer.attempts).toBe(0);
  });

  it.each([
    [451, false],
    [550, true],
  ])('keeps only the code of a %i', async (code, permanent) => {
    peer.replyNext(code);

    expect(await failureOf(send(alert))).toEqual({
      name: 'DeliveryError',
      message: `Refused with SMTP ${code}`,
      permanent,
    });
  });

  it('fails for good on a wrong password', async () => {
    const url = peer.url.replace('CANARY', 'wrong');

    expect(await failureOf(send(alert, { url }))).toMatchObject({
      message: 'Refused with SMTP 535',
      permanent: true,
    });
  });

  it('does not fall back from smtps:// to the clear', async () => {
    const url = peer.url.replace('smtp:', 'smtps:');

    expect(await failureOf(send(alert, { url }))).toEqual({
      name: 'DeliveryError',
      message: expect.stringMatching(/^The connection failed \(\w+\)$/),
    });
    expect(peer.attempts).toBe(0);
  });

  it('gives up on a server that never answers', async () => {
    const controller = new AbortController();
    peer.replyNext('silence');
    const failure = failureOf(send(alert, { signal: controller.signal }));
    await eventually(() => expect(peer.attempts).toBe(1));
    controller.abort();

    expect(await failure).toEqual({
      name: 'DeliveryError',
      message: 'No answer came in time',
    });
  });
});
