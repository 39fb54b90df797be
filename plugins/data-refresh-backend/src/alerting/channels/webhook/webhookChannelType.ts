import type { AlertChannelType } from 'backstage-plugin-data-refresh-node';
import { Webhook } from 'standardwebhooks';
import { z } from 'zod';
import { httpUrlSchema, postJson } from '../postJson';
import { toWebhookBody } from './toWebhookBody';

// Standard Webhooks asks for 24 bytes or more, which are 32 digits of base64.
const SECRET =
  /^(whsec_)?([A-Za-z\d+/]{4}){8,}([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

export const webhookChannelType: AlertChannelType<{
  url: string;
  secret: string;
}> = {
  type: 'webhook',
  groupsItself: true,
  settingsSchema: z.strictObject({
    url: httpUrlSchema,
    secret: z
      .string()
      .trim()
      .regex(
        SECRET,
        'Expected at least 24 bytes in base64, such as from `openssl rand -base64 32`',
      ),
  }),
  send({ url, secret }, message, { signal }) {
    const body = toWebhookBody(message);
    const now = new Date();
    const headers = {
      'webhook-id': message.id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(secret).sign(message.id, now, body),
    };
    return postJson(url, body, { signal, headers });
  },
};
