import type { JsonObject } from '@backstage/types';
import type {
  AlertChannelType,
  AlertMessage,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { allLinks, formatBody } from './formatMessage';
import { httpUrlSchema, postJson } from './postJson';
import { cut, fitKey, oneLine } from './text';

const MAX_KEY = 255;
const MAX_SUMMARY = 1024;
const MAX_DETAILS = 20_000;

/** An event of PagerDuty's Events API v2, without the routing key. */
function toEvent(message: AlertMessage): JsonObject {
  const key = fitKey(message.key, MAX_KEY);
  if (['recovery', 'closed', 'unmonitored'].includes(message.type)) {
    return { event_action: 'resolve', dedup_key: key };
  }

  const links = allLinks(message).map(({ title, url }) => ({
    href: url,
    text: title,
  }));
  const payload = {
    summary: cut(oneLine(message.title), MAX_SUMMARY),
    source: message.dashboard?.entityRef ?? 'data-refresh',
    timestamp: message.createdAt,
    custom_details: { details: formatBody(message, MAX_DETAILS) },
  };
  // Nothing would resolve a notice, so it is a change event, which pages nobody.
  if (message.type === 'notice') {
    return { payload, links };
  }
  return {
    event_action: 'trigger',
    dedup_key: key,
    payload: {
      ...payload,
      severity: 'error',
      class: message.dashboard?.verdict,
    },
    links,
  };
}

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
