import { toolUrlSchema } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

export const settingsSchema = z.strictObject({
  url: toolUrlSchema,
  username: z.string().min(1),
  password: z.string().min(1),
  provider: z.enum(['db', 'ldap']).default('db'),
  databases: z.record(z.string(), z.string()).default({}),
});

export type SupersetSettings = z.infer<typeof settingsSchema>;
