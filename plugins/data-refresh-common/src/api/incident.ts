import { z } from 'zod';
import { count, givenInstant, instant } from './parts';

const MESSAGE_TYPES = [
  'alert',
  'reminder',
  'recovery',
  'closed',
  'unmonitored',
  'notice',
] as const;

/** `skipped` is a closing message whose alert never arrived. */
const DELIVERY_STATES = ['pending', 'delivered', 'failed', 'skipped'] as const;

export const deliverySchema = z
  .object({
    id: z.string(),
    route: z
      .string()
      .describe('An entity ref, `channel:<name>` or `email:<address>`'),
    type: z.enum(MESSAGE_TYPES),
    shared: z
      .boolean()
      .describe('It covers other dashboards too: an outage or a digest'),
    state: z.enum(DELIVERY_STATES),
    attempts: count,
    error: z.string().nullable().describe('Why the last attempt failed'),
    createdAt: instant,
    deliveredAt: instant.nullable(),
    nextAttemptAt: instant.nullable(),
  })
  .meta({ id: 'Delivery' });

/**
 * One message about an incident, on one route.
 *
 * @public
 */
export type Delivery = z.infer<typeof deliverySchema>;

export const incidentSchema = z
  .object({
    id: z.string(),
    check: z
      .string()
      .nullable()
      .describe('A check with its own route has incidents of its own'),
    causes: z.array(z.string()).describe('What is wrong, or last was'),
    openedAt: instant,
    closedAt: instant.nullable(),
    ending: z.string().nullable().describe('How it closed, in a sentence'),
    recovered: z.boolean().describe('It closed because the data is good again'),
    closesAt: instant
      .nullable()
      .describe(
        'It came back within an hour, and now has to stay healthy until then',
      ),
    acknowledgedAt: instant.nullable(),
    acknowledgedBy: z.string().nullable(),
    assignee: z.string().nullable().describe('The user who has the incident'),
    escalatedAt: instant
      .nullable()
      .describe('When the routes of `alerts.escalate` were told'),
    reachedNobody: z
      .boolean()
      .describe(
        'No alert reached its recipients, so it goes to the owner and the admins',
      ),
    deliveries: z
      .array(deliverySchema)
      .describe('Oldest first; the latest 100'),
  })
  .meta({ id: 'Incident' });

/**
 * A stretch of trouble that people are alerted to.
 *
 * @public
 */
export type Incident = z.infer<typeof incidentSchema>;

export const muteSchema = z
  .object({ until: instant, reason: z.string(), by: z.string() })
  .meta({ id: 'Mute' });

/** @public */
export type Mute = z.infer<typeof muteSchema>;

export const reasonSchema = z
  .string()
  .trim()
  .min(1, 'A reason is required.')
  .max(500)
  .transform(text => text.replace(/\p{Cc}+/gu, ' '));

export const muteBodySchema = z.strictObject({
  until: givenInstant.describe('Within 90 days'),
  reason: reasonSchema,
});

/** @public */
export type MuteBody = z.infer<typeof muteBodySchema>;
