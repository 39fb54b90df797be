import { z } from 'zod';
import { instant } from './parts';

export const KEY_PURPOSES = [
  'badge',
  'status',
  'data',
  'ping',
  'report',
] as const;
export type KeyPurpose = (typeof KEY_PURPOSES)[number];

export const keySchema = z
  .object({
    id: z.string(),
    purpose: z.enum(KEY_PURPOSES),
    hint: z.string().describe('Its last four characters'),
    createdBy: z.string(),
    createdAt: instant,
    lastUsedAt: instant.nullable().describe('To the hour'),
  })
  .meta({ id: 'Key' });

/** @public */
export type Key = z.infer<typeof keySchema>;

export const newKeySchema = keySchema
  .extend({
    key: z.string().describe('Shown this once'),
    url: z
      .string()
      .describe(
        'For `badge`, `status` and `ping` it holds the key. Otherwise send the key as a bearer token',
      ),
  })
  .meta({ id: 'NewKey' });

/** @public */
export type NewKey = z.infer<typeof newKeySchema>;

export const projectKeySchema = keySchema
  .omit({ purpose: true })
  .meta({ id: 'ProjectKey' });

/** @public */
export type ProjectKey = z.infer<typeof projectKeySchema>;

export const newProjectKeySchema = projectKeySchema
  .extend({
    key: z.string().describe('Shown this once'),
    url: z.string().describe('Where to post, with the key as a bearer token'),
  })
  .meta({ id: 'NewProjectKey' });

/** @public */
export type NewProjectKey = z.infer<typeof newProjectKeySchema>;

export const keyBodySchema = z.strictObject({ purpose: z.enum(KEY_PURPOSES) });

/** @public */
export type KeyBody = z.infer<typeof keyBodySchema>;
