import type { AlertMessage } from 'backstage-plugin-data-refresh-node';
import { formatLines, MAX_EVIDENCE_ROWS } from '../formatMessage';
import { cut, oneLine } from '../text';

const MAX_BODY_BYTES = 20_000;
const MAX_LINES = 3000;
const MAX_VALUE = 255;

/** The JSON to send, with as many evidence rows as keep it small. */
export function toWebhookBody(message: AlertMessage): string {
  const { id, type, key, createdAt, title, link, dashboard, evidence } =
    message;
  const data = {
    id,
    key,
    title: cut(oneLine(title), MAX_VALUE),
    lines: formatLines(message, MAX_LINES).split('\n').filter(Boolean),
    link,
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
