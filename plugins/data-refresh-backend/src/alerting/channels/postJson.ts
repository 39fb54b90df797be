import { retryAfterMs } from 'backstage-plugin-data-refresh-common/internal';
import { DeliveryError } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { connectionFailed, unanswered } from './errors';

const MAX_REPLY_BYTES = 1024;
const TRY_AGAIN = [408, 425, 429];

export const httpUrlSchema = z.string().refine(text => {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return (
    url && /^https?:$/.test(url.protocol) && !url.username && !url.password
  );
}, 'Expected an http:// or https:// URL with no user or password');

interface PostOptions {
  signal: AbortSignal;
  headers?: Record<string, string>;
  /** If set, any other reply is a failure. */
  expectedReply?: string;
}

/** Posts once, and throws a `DeliveryError` unless the peer accepts. */
export async function postJson(
  url: string | URL,
  body: string,
  { signal, headers, expectedReply }: PostOptions,
): Promise<void> {
  let response: Response;
  let reply: string | undefined;
  try {
    response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body,
      // A redirect would carry the message to an address that nobody configured.
      redirect: 'manual',
      signal,
    });
    if (response.ok && expectedReply) {
      reply = await readStart(response);
    } else {
      await response.body?.cancel();
    }
  } catch (error) {
    throw signal.aborted
      ? unanswered()
      : connectionFailed((error as Error).cause);
  }

  const { ok, status } = response;
  if (!ok) {
    throw new DeliveryError(`Refused with HTTP ${status}`, {
      permanent: status < 500 && !TRY_AGAIN.includes(status),
      retryAfterMs: retryAfterMs(response.headers.get('retry-after')),
    });
  }
  if (reply !== expectedReply) {
    throw new DeliveryError(
      `The HTTP ${status} reply was not "${expectedReply}". Check the URL`,
    );
  }
}

async function readStart({ body }: Response): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of body ?? []) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_REPLY_BYTES) {
      break;
    }
  }
  return bytes.toString().trim();
}
