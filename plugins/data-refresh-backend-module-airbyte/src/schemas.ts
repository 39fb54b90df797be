import { toolUrlSchema } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

export const settingsSchema = z.strictObject({
  url: toolUrlSchema,
  clientId: z.string().min(1),
  clientSecret: z.string().min(1),
});

export type AirbyteSettings = z.infer<typeof settingsSchema>;

export const targetSchema = z.strictObject({
  connection: z.guid('Expected an id (a UUID), not a name').toLowerCase(),
});

export type AirbyteTarget = z.infer<typeof targetSchema>;
