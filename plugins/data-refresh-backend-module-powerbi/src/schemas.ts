import { toolUrlSchema } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

export const settingsSchema = z.strictObject({
  tenantId: z.string().regex(/^\w[\w.-]*$/, 'Expected a tenant id or domain'),
  clientId: z.string().min(1),
  clientSecret: z.string().min(1),
  apiUrl: toolUrlSchema.default('https://api.powerbi.com'),
  loginUrl: toolUrlSchema.default('https://login.microsoftonline.com'),
});

export type PowerBiSettings = z.infer<typeof settingsSchema>;

const idSchema = z.guid('Expected an id (a GUID), not a name').toLowerCase();

export const targetSchema = z.strictObject({
  workspace: idSchema,
  dataset: idSchema,
});

export type PowerBiTarget = z.infer<typeof targetSchema>;
