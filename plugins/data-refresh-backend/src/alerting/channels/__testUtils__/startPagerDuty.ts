import { z } from 'zod';
import { HttpPeer } from './HttpPeer';

const MAX_BODY_BYTES = 512 * 1024;

const payload = z.object({
  summary: z.string().min(1).max(1024),
  source: z.string().min(1),
  timestamp: z.iso.datetime({ offset: true }).optional(),
  custom_details: z.record(z.string(), z.unknown()).optional(),
});
const changeEvent = z.object({ routing_key: z.string().length(32), payload });
const keyed = z.object({
  routing_key: z.string().length(32),
  dedup_key: z.string().min(1).max(255),
});
const alertEvent = z.discriminatedUnion('event_action', [
  keyed.extend({
    event_action: z.literal('trigger'),
    payload: payload.extend({
      severity: z.enum(['critical', 'error', 'warning', 'info']),
    }),
  }),
  keyed.extend({ event_action: z.enum(['acknowledge', 'resolve']) }),
]);

const SCHEMAS: Record<string, z.ZodType | undefined> = {
  '/v2/enqueue': alertEvent,
  '/v2/change/enqueue': changeEvent,
};

interface PagerDutyEvent {
  routing_key: string;
  event_action?: string;
  dedup_key?: string;
  payload?: z.infer<typeof payload>;
}

export type PagerDutyPeer = HttpPeer<PagerDutyEvent> & {
  routingKey: string;
  /** The keys that were triggered and not resolved. */
  open: Set<string>;
};

/** The Events API v2. */
export async function startPagerDuty(): Promise<PagerDutyPeer> {
  const open = new Set<string>();
  const peer = await HttpPeer.start<PagerDutyEvent>(
    '/v2/enqueue',
    ({ path, body }) => {
      const schema = SCHEMAS[path];
      const event = JSON.parse(body);
      if (!schema) {
        return { status: 404 };
      }
      if (
        Buffer.byteLength(body) > MAX_BODY_BYTES ||
        !schema.safeParse(event).success
      ) {
        return { status: 400, body: '{"status":"invalid event"}' };
      }
      if (event.event_action === 'trigger') {
        open.add(event.dedup_key);
      } else if (event.event_action === 'resolve') {
        open.delete(event.dedup_key);
      }
      return { status: 202, body: '{"status":"success"}' };
    },
  );
  return Object.assign(peer, { routingKey: 'CANARY'.padEnd(32, '0'), open });
}
