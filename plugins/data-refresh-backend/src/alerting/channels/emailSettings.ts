import { X509Certificate } from 'node:crypto';
import addressparser from 'nodemailer/lib/addressparser';
import type { SMTPTransportOptions } from 'nodemailer/lib/smtp-transport';
import { z } from 'zod';

const LOOPBACK = ['localhost', '127.0.0.1', '::1'];

/** One bare address, with no name, list or line break. */
export function isAddress(text: string): boolean {
  return z.regexes.html5Email.test(text);
}

/** The address in `Portal <portal@example.com>`, if there is exactly one. */
export function addressOf(sender: string): string | undefined {
  const [first, ...others] = addressparser(sender, { flatten: true });
  return first && others.length === 0 && isAddress(first.address)
    ? first.address
    : undefined;
}

export const emailSettingsSchema = z.strictObject({
  url: z
    .string()
    .refine(
      isSmtpUrl,
      'Expected smtp://user:password@host:587 or smtps://…, with special characters percent-encoded and no options',
    ),
  from: z
    .string()
    .refine(addressOf, 'Expected one address, alone or as Name <address>'),
  ca: z
    .string()
    .refine(
      isCertificate,
      'Expected a certificate as PEM text, such as from $file',
    )
    .optional(),
});

export type EmailSettings = z.infer<typeof emailSettingsSchema>;

export function toTransportOptions(text: string): SMTPTransportOptions {
  const url = new URL(text);
  const host = url.hostname.replace(/^\[|]$/g, '');
  const secure = url.protocol === 'smtps:';
  const auth = url.username
    ? {
        user: decodeURIComponent(url.username),
        pass: decodeURIComponent(url.password),
      }
    : undefined;
  return {
    host,
    port: Number(url.port) || (secure ? 465 : 587),
    secure,
    auth,
    // A password does not leave the machine in the clear.
    requireTLS: Boolean(auth) && !LOOPBACK.includes(host),
  };
}

function isCertificate(text: string): boolean {
  try {
    return Boolean(new X509Certificate(text));
  } catch {
    return false;
  }
}

function isSmtpUrl(text: string): boolean {
  try {
    const { protocol, pathname, search, hash } = new URL(text);
    const isBare = ['', '/'].includes(pathname + search + hash);
    return (
      /^smtps?:$/.test(protocol) &&
      isBare &&
      toTransportOptions(text).host !== ''
    );
  } catch {
    return false;
  }
}
