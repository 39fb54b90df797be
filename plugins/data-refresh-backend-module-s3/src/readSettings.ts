import type { RootConfigService } from '@backstage/backend-plugin-api';
import { toolUrlSchema } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

const KEY = 'dataRefresh.storage.s3';

const settingsSchema = z.strictObject({
  bucket: z
    .string()
    .regex(/^[\w.-]+$/, "Expected a bucket's name, with no s3:// or folder"),
  prefix: z
    .string()
    .default('data-refresh')
    .transform(text => text.split('/').filter(Boolean))
    .refine(
      folders => !folders.some(name => /^\.\.?$/.test(name)),
      'Expected no folder named "." or ".."',
    )
    .transform(folders => folders.map(name => `${name}/`).join('')),
  region: z.string().min(1).optional(),
  endpoint: toolUrlSchema.optional(),
  // An environment variable gives text.
  forcePathStyle: z.union([z.boolean(), z.stringbool()]).optional(),
  accountId: z.string().min(1).optional(),
});

export type Settings = z.output<typeof settingsSchema>;

/** Undefined if the module is not turned on. */
export function readSettings(config: RootConfigService): Settings | undefined {
  if (!config.has(KEY)) {
    return undefined;
  }
  const { data, error } = settingsSchema.safeParse(config.get(KEY));
  if (error) {
    const problems = error.issues.map(
      ({ path, message }) => `${[KEY, ...path].join('.')}: ${message}.`,
    );
    throw new Error(`Invalid config. ${problems.join(' ')}`);
  }
  return data;
}
