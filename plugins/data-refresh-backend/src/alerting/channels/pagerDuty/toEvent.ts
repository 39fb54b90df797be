import type { JsonObject } from '@backstage/types';
import type { AlertMessage } from 'backstage-plugin-data-refresh-node';
import { formatBody } from '../formatMessage';
import { cut, fitKey, oneLine } from '../text';

const MAX_KEY = 255;
const MAX_SUMMARY = 1024;
const MAX_DETAILS = 20_000;

/** An event of PagerDuty's Events API v2, without the routing key. */
export function toEvent(message: AlertMessage): JsonObject {
  const key = fitKey(message.key, MAX_KEY);
  if (message.type === 'recovery' || message.type === 'unmonitored') {
    return { event_action: 'resolve', dedup_key: key };
  }

  const links = [{ href: message.link, text: 'Open in Backstage' }];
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
