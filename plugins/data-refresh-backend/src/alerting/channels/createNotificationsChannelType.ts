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
import { unanswered } from './errors';
import { formatBody } from './formatMessage';
import { cut, fitKey, oneLine } from './text';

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

function toPayload(message: AlertMessage): Payload {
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
      if (signal.aborted) {
        throw unanswered();
      }
      // The service takes no signal, so the request is abandoned on abort.
      await new Promise<void>((resolve, reject) => {
        const giveUp = (): void => reject(unanswered());
        signal.addEventListener('abort', giveUp);
        notifications
          .send({
            recipients: { type: 'entity', entityRef: recipient },
            payload: toPayload(message),
          })
          .then(resolve, error => reject(explain(error)))
          .finally(() => signal.removeEventListener('abort', giveUp));
      });
    },
  };
}

/** The service gives the status only in its error's message. */
function explain(error: unknown): DeliveryError {
  const status = /status (\d{3})$/.exec(String(error))?.[1];
  if (!status) {
    return new DeliveryError('The notifications plugin could not be reached');
  }
  // A 404 is not permanent: the plugin may be starting.
  const hint =
    status === '404' ? '. Is the notifications plugin installed?' : '';
  return new DeliveryError(`Refused with HTTP ${status}${hint}`, {
    permanent: status === '400',
  });
}
