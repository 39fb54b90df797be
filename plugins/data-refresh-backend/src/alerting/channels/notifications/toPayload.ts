import type { NotificationSendOptions } from '@backstage/plugin-notifications-node';
import type { AlertMessage } from 'backstage-plugin-data-refresh-node';
import { formatBody } from '../formatMessage';
import { cut, fitKey, oneLine } from '../text';

type Payload = NotificationSendOptions['payload'];

const MAX_COLUMN = 255;
// Backstage's Slack module puts the description in one section.
const MAX_DESCRIPTION = 3000;

const SEVERITIES: Record<AlertMessage['type'], Payload['severity']> = {
  alert: 'high',
  reminder: 'high',
  recovery: 'normal',
  unmonitored: 'normal',
  notice: 'normal',
};

export function toPayload(message: AlertMessage): Payload {
  return {
    title: defuse(cut(oneLine(message.title), MAX_COLUMN)),
    description: defuse(formatBody(message, MAX_DESCRIPTION)),
    link: message.link,
    severity: SEVERITIES[message.type],
    topic: 'Data Refresh',
    scope: fitKey(message.key, MAX_COLUMN),
  };
}

/**
 * The inbox shows plain text, but Backstage's e-mail and Slack modules pass it
 * on as markup, and a portal may render Markdown. No escape suits them all, so
 * what would start a tag, a link or a mention becomes a look-alike.
 */
function defuse(text: string): string {
  return text
    .replace(/<(?![\s=])/g, '‹')
    .replace(/(?<=])\(/g, '（')
    .replace(/(?<!\w)@/g, '＠');
}
