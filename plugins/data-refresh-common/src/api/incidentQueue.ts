import { z } from 'zod';
import { dashboardSchema } from './dashboard';
import { deliverySchema, incidentSchema, muteBodySchema } from './incident';
import { count, instant } from './parts';

/** The most characters in a note. */
export const MAX_NOTE_LENGTH = 2000;
/** The most incidents that one request acts on. */
export const MAX_INCIDENTS_AT_ONCE = 100;

/** As an assignee, the caller. */
export const ME = 'me';
/** As an assignee in a filter, the incidents that have none. */
export const NOBODY = 'nobody';

export const queuedIncidentSchema = incidentSchema
  .omit({ deliveries: true })
  .extend(
    dashboardSchema.pick({
      entityRef: true,
      title: true,
      owner: true,
      tier: true,
      kind: true,
      verdict: true,
      mute: true,
      runbook: true,
    }).shape,
  )
  .extend({
    inMaintenance: z.boolean().describe('Its dashboard is under maintenance'),
    notes: count,
    lastNote: z
      .object({ at: instant, actor: z.string().nullable(), text: z.string() })
      .nullable(),
    canAct: z
      .boolean()
      .describe(
        'The caller may acknowledge, assign, mute, run and write notes',
      ),
  })
  .meta({ id: 'QueuedIncident' });

/**
 * An incident, with its dashboard as that stands now.
 *
 * @public
 */
export type QueuedIncident = z.infer<typeof queuedIncidentSchema>;

export const INCIDENT_EVENT_TYPES = [
  'opened',
  'cause',
  'message',
  'acknowledged',
  'assigned',
  'muted',
  'unmuted',
  'maintenance',
  'run',
  'note',
  'note_removed',
  'escalated',
  'closed',
] as const;

export const incidentEventSchema = z
  .object({
    id: z.string().describe('Unique within the incident'),
    at: instant,
    type: z.enum(INCIDENT_EVENT_TYPES),
    actor: z
      .string()
      .nullable()
      .describe('Null for what the portal did by itself'),
    text: z.string().describe('Plain text'),
    forReaders: z
      .boolean()
      .describe(
        'A note that the page for readers shows while the incident is open',
      ),
    delivery: deliverySchema
      .optional()
      .describe('Of a `message`: who was told, and whether it arrived'),
  })
  .meta({ id: 'IncidentEvent' });

/**
 * One line of an incident's timeline.
 *
 * @public
 */
export type IncidentEvent = z.infer<typeof incidentEventSchema>;

export const incidentDetailSchema = queuedIncidentSchema
  .extend({
    timeline: z
      .array(incidentEventSchema)
      .describe(
        'Oldest first: every note, the latest 100 messages and the latest 200 other events',
      ),
  })
  .meta({ id: 'IncidentDetail' });

/** @public */
export type IncidentDetail = z.infer<typeof incidentDetailSchema>;

export const noteBodySchema = z.strictObject({
  text: z
    .string()
    .overwrite(text =>
      text
        .replace(/\r\n?/g, '\n')
        .replace(/[^\P{Cc}\n\t]/gu, ' ')
        .trim(),
    )
    .min(1, 'A note needs some text.')
    .max(MAX_NOTE_LENGTH, `A note holds at most ${MAX_NOTE_LENGTH} characters.`)
    .describe('Plain text'),
  forReaders: z
    .boolean()
    .optional()
    .describe(
      'Show it on the public page for readers of the dashboard, and of those that it affects',
    ),
});

/** @public */
export type NoteBody = z.infer<typeof noteBodySchema>;

export const assigneeBodySchema = z.strictObject({
  assignee: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .nullable()
    .describe("A user's name or ref, `me`, or null for nobody"),
});

/** @public */
export type AssigneeBody = z.infer<typeof assigneeBodySchema>;

const ids = z.array(z.string().max(20)).min(1).max(MAX_INCIDENTS_AT_ONCE);

export const bulkBodySchema = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal('acknowledge'), ids }),
  assigneeBodySchema.extend({ action: z.literal('assign'), ids }),
  muteBodySchema.extend({ action: z.literal('mute'), ids }),
  z.strictObject({ action: z.literal('run'), ids }),
]);

/**
 * One action on several incidents.
 *
 * @public
 */
export type BulkBody = z.infer<typeof bulkBodySchema>;

export const bulkResultSchema = z
  .object({
    done: z.array(z.string()).describe('Ids of incidents'),
    refused: z.array(z.object({ id: z.string(), reason: z.string() })),
  })
  .meta({ id: 'BulkResult' });

/** @public */
export type BulkResult = z.infer<typeof bulkResultSchema>;
