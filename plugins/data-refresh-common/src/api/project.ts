import type { Entity } from '@backstage/catalog-model';
import { z } from 'zod';
import { count, instant } from './parts';

/** The topic of the event that says that the discovered entities have changed. */
export const DISCOVERY_TOPIC = 'data-refresh.discovered';

export const projectSchema = z
  .object({
    name: z.string(),
    type: z.string().nullable().describe('Null while its config has a mistake'),
    owner: z.string().nullable(),
    source: z.string().nullable(),
    counts: z
      .object({ dashboard: count, table: count, job: count })
      .describe('How many of its entities the caller can see'),
    pending: count.describe(
      'How many new or changed entities the catalog has yet to take in',
    ),
    listedAt: instant.nullable().describe('When it last listed what it has'),
    problem: z
      .string()
      .nullable()
      .describe('Why what it shows may be out of date, in a sentence'),
  })
  .meta({ id: 'Project' });

/** @public */
export type Project = z.infer<typeof projectSchema>;

export const discoveredQuerySchema = z.strictObject({
  unless: z.string().optional().describe('The revision that the caller has'),
});

const entitySchema = z.looseObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.looseObject({ name: z.string() }),
}) as z.ZodType<Entity>;

export const discoveredEntitiesSchema = z
  .object({
    revision: z.string(),
    projects: z
      .array(
        z.object({ location: z.string(), entities: z.array(entitySchema) }),
      )
      .nullable()
      .describe('Null if the caller has this revision'),
  })
  .meta({ id: 'DiscoveredEntities' });

export type DiscoveredEntities = z.infer<typeof discoveredEntitiesSchema>;
