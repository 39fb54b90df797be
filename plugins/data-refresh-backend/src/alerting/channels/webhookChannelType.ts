import type {
  AlertChannelType,
  AlertMessage,
} from 'backstage-plugin-data-refresh-node';
import { Webhook } from 'standardwebhooks';
import { z } from 'zod';
import { formatLines, MAX_EVIDENCE_ROWS } from './formatMessage';
import { httpUrlSchema, postJson } from './postJson';
import { cut, oneLine } from './text';

const MAX_BODY_BYTES = 20_000;
const MAX_LINES = 3000;
const MAX_VALUE = 255;

/** The JSON to send, with as many evidence rows as keep it small. */
function toWebhookBody(message: AlertMessage): string {
  const { id, type, key, createdAt, title, link, dashboard, evidence } =
    message;
  const data = {
    id,
    key,
    title: cut(oneLine(title), MAX_VALUE),
    lines: formatLines(message, MAX_LINES).split('\n').filter(Boolean),
    link,
    links: message.links,
    dashboard: dashboard && {
      ...dashboard,
      title: cut(dashboard.title, MAX_VALUE),
    },
  };
  const bodyWith = (shown: AlertMessage['evidence']): string =>
    JSON.stringify({
      type: `data_refresh.${type}`,
      timestamp: createdAt,
      data: { ...data, evidence: shown },
    });
  if (!evidence) {
    return bodyWith(undefined);
  }

  const rows = evidence.rows
    .slice(0, MAX_EVIDENCE_ROWS)
    .map(row => row.map(cell => cell && cut(cell, MAX_VALUE)));
  for (; rows.length > 0; rows.pop()) {
    const body = bodyWith({ ...evidence, rows });
    if (Buffer.byteLength(body) <= MAX_BODY_BYTES) {
      return body;
    }
  }
  return bodyWith({ ...evidence, columns: [], rows: [] });
}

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
