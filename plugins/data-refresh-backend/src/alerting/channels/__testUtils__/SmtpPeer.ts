import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import PostalMime, { type Email } from 'postal-mime';
import {
  SMTPServer,
  type SMTPServerDataStream,
  type SMTPServerSession,
} from 'smtp-server';

const PASSWORD = 'CANARY/two@x';
const MAX_LINE_BYTES = 998;

/** An SMTP reply code, or no reply. */
export type SmtpReply = number | 'silence';

type Tls = { key: string; cert: string };

/** A mail server on loopback that asks for a password. */
export class SmtpPeer {
  /** The mail that it accepted, with the recipients of the envelope. */
  readonly received: (Email & { recipients: string[] })[] = [];
  /** How often it was sent a message, accepted or not. */
  attempts = 0;
  url = '';
  private readonly script: SmtpReply[] = [];
  private readonly server: SMTPServer;

  private constructor(tls?: Tls) {
    this.server = new SMTPServer({
      ...(tls ?? { disabledCommands: ['STARTTLS'] }),
      allowInsecureAuth: true,
      disableReverseLookup: true,
      closeTimeout: 1,
      onAuth: ({ username, password }, _, done) =>
        password === PASSWORD
          ? done(null, { user: username })
          : done(refusal(535)),
      onData: (stream, session, done) =>
        void this.accept(stream, session).then(() => done(), done),
    });
  }

  static async start(tls?: Tls): Promise<SmtpPeer> {
    const peer = new SmtpPeer(tls);
    // A client that hangs up is not the server's failure.
    peer.server.on('error', () => {});
    const listener = peer.server.listen(0, '127.0.0.1');
    await once(listener, 'listening');
    const { port } = listener.address() as AddressInfo;
    peer.url = `smtp://portal:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;
    return peer;
  }

  /** The next messages get these replies, and are not accepted. */
  replyNext(...replies: SmtpReply[]): void {
    this.script.push(...replies);
  }

  close(): Promise<void> {
    return new Promise(resolve => this.server.close(resolve));
  }

  private async accept(
    stream: SMTPServerDataStream,
    { envelope }: SMTPServerSession,
  ): Promise<void> {
    const raw = await buffer(stream);
    this.attempts++;
    const reply = this.script.shift();
    if (reply === 'silence') {
      await new Promise(() => {});
    } else if (reply) {
      throw refusal(reply);
    }
    if (
      raw
        .toString('latin1')
        .split('\r\n')
        .some(line => line.length > MAX_LINE_BYTES)
    ) {
      throw refusal(500);
    }
    const recipients = envelope.rcptTo.map(({ address }) => address);
    this.received.push({ ...(await PostalMime.parse(raw)), recipients });
  }
}

/** It echoes a secret, as a careless server might. */
function refusal(responseCode: number): Error {
  return Object.assign(new Error(`Refused for ${PASSWORD}`), { responseCode });
}
