import type {
  Delivery,
  IncidentEvent,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { sortBy } from 'lodash';
import { toIso } from '../../platform/time';
import { findEvents, type EventRecord } from './events';
import { deliveriesOf } from './findIncidents';
import type { IncidentRecord } from './records';
import { describeDelivery } from './reach';

const BY_THE_PORTAL = { actor: null, forReaders: false };

export function toEvent({
  id,
  at,
  type,
  actor,
  text,
  forReaders,
}: EventRecord): IncidentEvent {
  return { id: String(id), at: toIso(at), type, actor, text, forReaders };
}

function toMessageEvent(delivery: Delivery): IncidentEvent {
  return {
    ...BY_THE_PORTAL,
    id: delivery.id,
    at: delivery.createdAt,
    type: 'message',
    text: describeDelivery(delivery),
    delivery,
  };
}

/** What happened to an incident and who was told, oldest first. */
export async function findTimeline(
  db: Knex,
  incident: IncidentRecord,
): Promise<IncidentEvent[]> {
  const { id, openedAt, closedAt, ending } = incident;
  const [events, deliveries] = await Promise.all([
    findEvents(db, id),
    deliveriesOf(db, incident),
  ]);
  const mark = (
    type: 'opened' | 'closed',
    at: number,
    text: string,
  ): IncidentEvent => ({
    ...BY_THE_PORTAL,
    id: type,
    at: toIso(at),
    type,
    text,
  });
  // At the same moment, a message comes after what it tells of.
  return sortBy(
    [
      mark('opened', openedAt, 'The incident opened.'),
      ...events.map(toEvent),
      ...(closedAt === null
        ? []
        : [mark('closed', closedAt, `The incident closed. ${ending}`)]),
      ...deliveries.map(toMessageEvent),
    ],
    'at',
  );
}
