import { randomBytes } from 'node:crypto';
import type { AlertMessage } from 'backstage-plugin-data-refresh-node';
import { Webhook } from 'standardwebhooks';
import { HttpPeer } from './HttpPeer';

const MAX_BODY_BYTES = 20 * 1024;

interface WebhookBody {
  type: string;
  timestamp: string;
  data: Omit<AlertMessage, 'type' | 'createdAt'>;
}

export type WebhookPeer = HttpPeer<WebhookBody> & { secret: string };

/** A receiver that verifies Standard Webhooks signatures. */
export async function startWebhook(): Promise<WebhookPeer> {
  const secret = `whsec_${randomBytes(32).toString('base64')}`;
  const peer = await HttpPeer.start<WebhookBody>(
    '/hooks/CANARY-ONE',
    ({ headers, body }) => {
      try {
        new Webhook(secret).verify(body, headers as Record<string, string>);
      } catch {
        return { status: 401 };
      }
      return { status: Buffer.byteLength(body) > MAX_BODY_BYTES ? 413 : 200 };
    },
  );
  return Object.assign(peer, { secret });
}
