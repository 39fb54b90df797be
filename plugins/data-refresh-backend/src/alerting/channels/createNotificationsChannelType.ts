import type {
  NotificationSendOptions,
  NotificationService,
} from '@backstage/plugin-notifications-node';
import {
  DeliveryError,
  type AlertChannelType,
  type AlertMessage,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { EVERYONE } from '../routing/everyone';
import { unlessAborted } from './errors';
import { formatBody } from './formatMessage';
import { cut, oneLine } from './text';

type Payload = NotificationSendOptions['payload'];

const MAX_COLUMN = 255;
// Backstage's Slack module puts the description in one section.
const MAX_DESCRIPTION = 3000;

const SEVERITIES: Record<AlertMessage['type'], Payload['severity']> = {
  alert: 'high',
  reminder: 'high',
  recovery: 'normal',
  closed: 'normal',
  unmonitored: 'normal',
  notice: 'normal',
};

function toPayload(message: AlertMessage): Payload {
  return {
    title: defuse(cut(oneLine(message.title), MAX_COLUMN)),
    description: defuse(formatBody(message, MAX_DESCRIPTION)),
    link: message.link,
    severity: SEVERITIES[message.type],
    topic: 'Data Refresh',
    // A message under an earlier one's scope would take over its date and its place in the inbox.
    scope: message.id,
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

/** Reaches a user or group of the catalog through Backstage's notifications. */
export function createNotificationsChannelType(
  notifications: NotificationService,
): AlertChannelType<Record<string, never>> {
  return {
    type: 'notifications',
    settingsSchema: z.strictObject({}),
    async send(_, message, { recipient, signal }) {
      if (!recipient) {
        throw new DeliveryError('There is no recipient', { permanent: true });
      }
      await unlessAborted(signal, () =>
        notifications
          .send({
            recipients:
              recipient === EVERYONE
                ? { type: 'broadcast' }
                : { type: 'entity', entityRef: recipient },
            payload: toPayload(message),
          })
          .catch(error => {
            throw explain(error);
          }),
      );
    },
  };
}

/** The service gives the status only in its error's message. */
function explain(error: unknown): DeliveryError {
  const status = /status (\d{3})$/.exec(String(error))?.[1];
  if (!status) {
    return new DeliveryError('The notifications plugin could not be reached');
  }
  // No refusal is permanent. The plugin answers 404 while it starts, and 400 for
  // any fault of the catalog or of its database.
  const hint =
    status === '404' ? '. Is the notifications plugin installed?' : '';
  return new DeliveryError(`Refused with HTTP ${status}${hint}`);
}
