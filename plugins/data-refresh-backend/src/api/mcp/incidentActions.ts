import { InputError } from '@backstage/errors';
import {
  INCIDENT_EVENT_TYPES,
  MAX_NOTE_LENGTH,
  noteBodySchema,
  TIERS,
  VERDICTS,
} from 'backstage-plugin-data-refresh-common/internal';
import { z } from 'zod/v3';
import type { ActionContext } from './ActionContext';
import { instant } from './schemas';

const incidentInput = z.object({
  id: z.string().describe('The id of an incident, from list-incidents'),
});

const eventOutput = z.object({
  at: z.string(),
  type: z.enum(INCIDENT_EVENT_TYPES),
  actor: z.string().nullable(),
  text: z.string(),
  forReaders: z.boolean(),
});

const incidentOutput = z.object({
  id: z.string(),
  entityRef: z.string(),
  title: z.string(),
  owner: z.string().nullable(),
  tier: z.number().describe('Tier 1 matters most'),
  verdict: z.enum(VERDICTS).describe("The dashboard's verdict now"),
  causes: z.array(z.string()),
  openedAt: instant,
  closedAt: instant,
  ending: z.string().nullable(),
  acknowledgedBy: z.string().nullable(),
  assignee: z.string().nullable(),
  escalatedAt: instant,
  notes: z.number(),
});

const READS = { readOnly: true, idempotent: true, destructive: false };

export function registerIncidentActions({
  registry,
  callerOf,
  operations: { incidents, responses },
}: ActionContext): void {
  registry.register({
    name: 'list-incidents',
    title: 'List incidents',
    description:
      'Lists the open incidents, the most important first, or the closed ones, the latest first. Each says what is wrong, who has it and whether it is acknowledged.',
    attributes: READS,
    schema: {
      input: () =>
        z.object({
          state: z
            .enum(['open', 'closed'])
            .optional()
            .describe('By default, open'),
          search: z
            .string()
            .max(200)
            .optional()
            .describe("Part of a dashboard's title or name"),
          owner: z
            .array(z.string())
            .min(1)
            .optional()
            .describe('Groups or users that own the dashboards'),
          assignee: z
            .array(z.string())
            .min(1)
            .optional()
            .describe('Users, "me" or "nobody"'),
          tier: z.array(z.number().int().min(1).max(3)).min(1).optional(),
          acknowledged: z.boolean().optional(),
          cursor: z
            .string()
            .optional()
            .describe('The nextCursor of an earlier reply'),
        }),
      output: () =>
        z.object({
          items: z.array(incidentOutput),
          nextCursor: z.string().optional().describe('Set if there are more'),
        }),
    },
    async action({ input, credentials }) {
      const { items, pageInfo } = await incidents.list(
        await callerOf(credentials),
        {
          ...input,
          tier: input.tier && TIERS.filter(tier => input.tier!.includes(tier)),
        },
      );
      return { output: { items, ...pageInfo } };
    },
  });

  registry.register({
    name: 'get-incident',
    title: "Read an incident's timeline",
    description:
      'Gives one incident with its timeline: what happened, who was told, and the notes that people have written.',
    attributes: READS,
    schema: {
      input: () => incidentInput,
      output: () => incidentOutput.extend({ timeline: z.array(eventOutput) }),
    },
    async action({ input, credentials }) {
      return {
        output: await incidents.get(await callerOf(credentials), input.id),
      };
    },
  });

  registry.register({
    name: 'acknowledge-incident',
    title: 'Acknowledge an incident',
    description:
      'Says that the caller is dealing with an open incident. Its reminders stop and it does not escalate, until it has a new cause.',
    attributes: { readOnly: false, idempotent: true, destructive: false },
    schema: { input: () => incidentInput, output: () => incidentOutput },
    async action({ input, credentials }) {
      return {
        output: await responses.acknowledge(
          await callerOf(credentials),
          input.id,
        ),
      };
    },
  });

  registry.register({
    name: 'add-incident-note',
    title: 'Add a note to an incident',
    description:
      "Adds a note to an incident's timeline, in the caller's name. Everyone who can see the dashboard can read it.",
    attributes: { readOnly: false, idempotent: false, destructive: false },
    schema: {
      input: () =>
        incidentInput.extend({
          text: z
            .string()
            .describe(`Plain text, of up to ${MAX_NOTE_LENGTH} characters`),
          forReaders: z
            .boolean()
            .optional()
            .describe(
              'Also show it on the public page for readers, which needs no sign-in. Set this only if the user asks for it',
            ),
        }),
      output: () => eventOutput,
    },
    async action({ input: { id, ...note }, credentials }) {
      const { data, error } = noteBodySchema.safeParse(note);
      if (error) {
        throw new InputError(error.issues[0].message);
      }
      return {
        output: await responses.addNote(await callerOf(credentials), id, data),
      };
    },
  });
}
