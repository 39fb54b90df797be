import { z } from 'zod';
import { readRef } from './audienceSchema';
import { durationSchema } from './durationSchema';
import { numberSchema } from './numberSchemas';
import { quote, unknownName } from './suggest';
import { flag, mapping, refuse, wordsOf } from './typed';

/** The route that stands for the dashboard's owner. */
export const OWNER = 'owner';

const KINDS = ['group', 'user', 'channel', 'email'];
const MAX_ROUTES = 20;

/** Who else is told when nobody acknowledges an incident. */
export interface Escalation {
  /** How long it may go unacknowledged. */
  after: string;
  to: string[];
}

export interface Alerts {
  /** `owner`, entity refs, `channel:<name>` and `email:<address>`. By default the owner. */
  to?: string[];
  /** How many failures in a row open an incident. */
  after?: number;
  remindEvery?: string;
  escalate?: Escalation;
  /** Whether a failed check's rows go to the routes in `to`. By default they do. */
  showRows?: boolean;
  /** Whether the words of the engine or tool that failed go to the routes in `to`. By default they do not. */
  showErrors?: boolean;
}

function readRoute(
  word: string,
  namespace: string,
  context: z.RefinementCtx,
): string {
  const [, prefix = '', rest] = /^(?:([^:]*):)?\s*(.*)$/s.exec(word)!;
  const kind =
    prefix.trim().toLowerCase() || (rest.includes('@') ? 'email' : 'group');
  if (word.toLowerCase() === OWNER) {
    return OWNER;
  }
  if (kind.startsWith('http')) {
    return refuse(
      context,
      'A URL is never taken from the catalog. Name a channel:<name> of the portal.',
    );
  }
  if (!KINDS.includes(kind)) {
    return refuse(context, unknownName('kind of recipient', kind, KINDS));
  }
  if (kind === 'email') {
    return z.email().safeParse(rest).success
      ? `email:${rest.toLowerCase()}`
      : refuse(context, `${quote(rest)} is not an e-mail address.`);
  }
  return kind === 'channel'
    ? `channel:${rest}`
    : readRef(`${kind}:${rest}`, namespace, context);
}

/** Who is told, in canonical spelling. */
export function routesSchema(namespace: string): z.ZodType<string[]> {
  return wordsOf((word, context) => readRoute(word, namespace, context)).refine(
    routes => routes.length > 0 && routes.length <= MAX_ROUTES,
    `Expected 1 to ${MAX_ROUTES} recipients. To be told nothing for a while, mute the dashboard.`,
  );
}

export function escalationSchema(namespace: string): z.ZodType<Escalation> {
  return mapping({ after: durationSchema('1m'), to: routesSchema(namespace) });
}

export function alertsSchema(namespace: string): z.ZodType<Alerts> {
  return mapping({
    to: routesSchema(namespace).optional(),
    after: numberSchema
      .refine(
        count => Number.isInteger(count) && count >= 1 && count <= 20,
        'Expected a whole number from 1 to 20.',
      )
      .optional(),
    remindEvery: durationSchema('1m').optional(),
    escalate: escalationSchema(namespace).optional(),
    showRows: flag.optional(),
    showErrors: flag.optional(),
  });
}

/** A check's own route. */
export function checkAlertsSchema(
  namespace: string,
): z.ZodType<Pick<Alerts, 'to' | 'showRows'>> {
  return mapping({
    to: routesSchema(namespace).optional(),
    showRows: flag.optional(),
  });
}
