import { mockServices } from '@backstage/backend-test-utils';
import {
  DefaultNotificationService,
  type NotificationSendOptions,
  type NotificationService,
} from '@backstage/plugin-notifications-node';
import { HttpPeer } from './HttpPeer';

export type NotificationsPeer = HttpPeer<NotificationSendOptions> & {
  /** Backstage's own client, pointed at this peer. */
  service: NotificationService;
};

/** The notifications backend, whose columns hold 255 characters. */
export async function startNotifications(): Promise<NotificationsPeer> {
  const peer = await HttpPeer.start<NotificationSendOptions>(
    '/api/notifications',
    ({ body }) => {
      const { title, topic = '', scope = '' } = JSON.parse(body).payload;
      if (!title) {
        return { status: 400 };
      }
      return {
        status: [title, topic, scope].some(text => text.length > 255)
          ? 500
          : 200,
      };
    },
  );
  const service = DefaultNotificationService.create({
    auth: mockServices.auth(),
    discovery: {
      getBaseUrl: async () => peer.url,
      getExternalBaseUrl: async () => peer.url,
    },
  });
  return Object.assign(peer, { service });
}
