import type { AlertChannelType } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { httpUrlSchema, postJson } from '../postJson';
import { toEvent } from './toEvent';

export const pagerDutyChannelType: AlertChannelType<{
  routingKey: string;
  url: string;
}> = {
  type: 'pagerduty',
  groupsItself: true,
  settingsSchema: z.strictObject({
    routingKey: z
      .string()
      .regex(/^\w{32}$/, 'Expected an integration key of 32 characters'),
    url: httpUrlSchema.default('https://events.pagerduty.com/v2/enqueue'),
  }),
  send({ routingKey, url }, message, { signal }) {
    const body = JSON.stringify({
      routing_key: routingKey,
      ...toEvent(message),
    });
    const endpoint =
      message.type === 'notice' ? new URL('change/enqueue', url) : url;
    return postJson(endpoint, body, { signal });
  },
};
