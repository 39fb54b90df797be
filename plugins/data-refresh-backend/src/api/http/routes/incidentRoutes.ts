import {
  assigneeBodySchema,
  bulkBodySchema,
  bulkResultSchema,
  incidentDetailSchema,
  incidentEventSchema,
  incidentsQuerySchema,
  noteBodySchema,
  pageSchema,
  queuedIncidentSchema,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Operations } from '../../operations/Operations';
import { route, type Route } from '../Route';

export function incidentRoutes({ incidents, responses }: Operations): Route[] {
  return [
    route({
      id: 'queryIncidents',
      summary:
        'Open incidents, by tier, or closed ones, the last to close first',
      method: 'get',
      path: '/incidents',
      query: incidentsQuerySchema,
      reply: pageSchema(queuedIncidentSchema),
      handle: ({ caller, query }) => incidents.list(caller, query),
    }),
    route({
      id: 'actOnIncidents',
      summary:
        'Acknowledge, assign, mute or run several. The reply says which were refused, and why',
      method: 'post',
      path: '/incidents/bulk',
      body: bulkBodySchema,
      reply: bulkResultSchema,
      handle: ({ caller, body }) => responses.actOnMany(caller, body),
    }),
    route({
      id: 'getIncident',
      summary: 'One incident, with what happened and who was told',
      method: 'get',
      path: '/incidents/:id',
      reply: incidentDetailSchema,
      handle: ({ caller, params }) => incidents.get(caller, params.id),
    }),
    route({
      id: 'acknowledgeIncident',
      summary: 'Stop its reminders and its escalation. 409 if it has closed',
      method: 'post',
      path: '/incidents/:id/acknowledge',
      reply: incidentDetailSchema,
      handle: ({ caller, params }) => responses.acknowledge(caller, params.id),
    }),
    route({
      id: 'assignIncident',
      summary: 'Give it to a user, who is told. 409 if it has closed',
      method: 'put',
      path: '/incidents/:id/assignee',
      body: assigneeBodySchema,
      reply: incidentDetailSchema,
      handle: ({ caller, params, body }) =>
        responses.assign(caller, params.id, body),
    }),
    route({
      id: 'addNote',
      summary: 'Add a note to its timeline',
      method: 'post',
      path: '/incidents/:id/notes',
      status: 201,
      body: noteBodySchema,
      reply: incidentEventSchema,
      handle: ({ caller, params, body }) =>
        responses.addNote(caller, params.id, body),
    }),
    route({
      id: 'removeNote',
      summary: 'Remove a note, also from the page for readers',
      method: 'delete',
      path: '/incidents/:id/notes/:noteId',
      reply: incidentDetailSchema,
      handle: ({ caller, params }) =>
        responses.removeNote(caller, params.id, params.noteId),
    }),
  ];
}
