import {
  DeliveryError,
  type AlertChannelType,
} from 'backstage-plugin-data-refresh-node';
import { createTransport } from 'nodemailer';
import {
  addressOf,
  emailSettingsSchema,
  isAddress,
  toTransportOptions,
  type EmailSettings,
} from './emailSettings';
import { connectionFailed, unanswered } from './errors';
import { formatBody } from './formatMessage';
import { cut, digest, oneLine } from './text';

const MAX_SUBJECT = 200;
const MAX_BODY = 20_000;

export const emailChannelType: AlertChannelType<EmailSettings> = {
  type: 'email',
  settingsSchema: emailSettingsSchema,
  async send({ url, from, ca }, message, { recipient = '', signal }) {
    if (!isAddress(recipient)) {
      throw new DeliveryError('The recipient is not one e-mail address', {
        permanent: true,
      });
    }
    const domain = addressOf(from)?.split('@')[1];
    // Mail programs thread messages by this id, though no message has it.
    const thread = `<incident.${digest(message.key)}@${domain}>`;
    try {
      await createTransport({
        ...toTransportOptions(url),
        tls: { ca },
      }).sendMail({
        from,
        to: recipient,
        subject: cut(oneLine(message.title), MAX_SUBJECT),
        text: `${formatBody(message, MAX_BODY)}\n\n${message.link}\n`,
        date: new Date(message.createdAt),
        messageId: `<${digest(message.id)}@${domain}>`,
        inReplyTo: thread,
        references: thread,
        // Keeps out-of-office replies away.
        headers: { 'Auto-Submitted': 'auto-generated' },
        signal,
      });
    } catch (error) {
      throw signal.aborted ? unanswered() : explainSmtpError(error);
    }
  },
};

// Nodemailer replaces the code of a TLS error, and its message can hold a host name.
const CERTIFICATE_FAULTS: [RegExp, string][] = [
  [
    /altnames|does not match/,
    'is for another host name than the one in dataRefresh.email.url',
  ],
  [/has expired|not yet valid/, 'has expired, or is not valid yet'],
  [
    /./,
    'is not trusted. Give the certificate of its authority as dataRefresh.email.ca',
  ],
];

function explainSmtpError(error: unknown): DeliveryError {
  const { responseCode, message } = error as Error & { responseCode?: number };
  if (!responseCode && /\bcertificate\b/.test(message)) {
    const [, fault] = CERTIFICATE_FAULTS.find(([cause]) =>
      cause.test(message),
    )!;
    return new DeliveryError(`The mail server's certificate ${fault}`);
  }
  return responseCode
    ? new DeliveryError(`Refused with SMTP ${responseCode}`, {
        permanent: responseCode >= 500,
      })
    : connectionFailed(error);
}
