import { toolUrlSchema } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

export const settingsSchema = z.strictObject({
  url: toolUrlSchema,
  site: z.string().default(''),
  tokenName: z.string().min(1),
  tokenSecret: z.string().min(1),
});

export type TableauSettings = z.infer<typeof settingsSchema>;

const idSchema = z.guid('Expected an id (a LUID), not a name').toLowerCase();

export const targetSchema = z.union(
  [
    z.strictObject({ datasource: idSchema }),
    z.strictObject({ workbook: idSchema }),
  ],
  { error: 'Expected either {datasource: <id>} or {workbook: <id>}' },
);

export type TableauTarget = z.infer<typeof targetSchema>;
