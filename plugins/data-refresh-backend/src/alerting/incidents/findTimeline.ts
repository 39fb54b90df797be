import type {
  Delivery,
  IncidentEvent,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { map, sortBy } from 'lodash';
import { toIso } from '../../platform/time';
import { findDownstreamMembers } from '../downstream/records';
import { findEvents, type EventRecord } from './events';
import { deliveriesIn, deliveriesOf } from './findIncidents';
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

/**
 * The messages to the owners and followers of those affected dashboards that `isVisible` allows.
 * A skipped message is left out, since it would show whom the permission policy refuses.
 */
async function findDownstreamDeliveries(
  db: Knex,
  incidentId: number,
  isVisible: (dashboardId: number) => boolean,
): Promise<Delivery[]> {
  const members = await findDownstreamMembers(db, { incidentId });
  const shown = members.filter(each => each.dashboardIds.some(isVisible));
  return (await deliveriesIn(db, map(shown, 'threadId'))).filter(
    ({ state }) => state !== 'skipped',
  );
}

function toMessageEvent(delivery: Delivery, text: string): IncidentEvent {
  return {
    ...BY_THE_PORTAL,
    id: delivery.id,
    at: delivery.createdAt,
    type: 'message',
    text,
    delivery,
  };
}

/** What happened to an incident and who was told, oldest first. */
export async function findTimeline(
  db: Knex,
  incident: IncidentRecord,
  isVisible: (dashboardId: number) => boolean,
): Promise<IncidentEvent[]> {
  const { id, openedAt, closedAt, ending } = incident;
  const [events, deliveries, downstream] = await Promise.all([
    findEvents(db, id),
    deliveriesOf(db, incident),
    findDownstreamDeliveries(db, id, isVisible),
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
  // The sort is stable, so a message follows an event of the same moment.
  return sortBy(
    [
      mark('opened', openedAt, 'The incident opened.'),
      ...events.map(toEvent),
      ...(closedAt === null
        ? []
        : [mark('closed', closedAt, `The incident closed. ${ending}`)]),
      ...deliveries.map(each => toMessageEvent(each, describeDelivery(each))),
      ...downstream.map(each =>
        toMessageEvent(
          each,
          `${describeDelivery(each)} They own or follow something that the incident affects.`,
        ),
      ),
    ],
    'at',
  );
}
