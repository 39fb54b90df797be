import { toolUrlSchema } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { readPrivateKey } from './readPrivateKey';

const text = z.string().min(1);

export const settingsSchema = z
  .strictObject({
    account: text.regex(
      /^(?!.*snowflakecomputing)[\w-]+(\.[\w-]+)*$/i,
      'Expected an account identifier such as acme-analytics, and no address',
    ),
    url: toolUrlSchema.transform(url => new URL(url).origin).optional(),
    username: text.optional(),
    privateKey: text.optional(),
    privateKeyPassphrase: text.optional(),
    token: text.optional(),
    oauth: z
      .strictObject({
        tokenUrl: toolUrlSchema,
        clientId: text,
        clientSecret: text,
        scope: text.optional(),
      })
      .optional(),
    role: text.optional(),
    warehouse: text.optional(),
    database: text,
    schema: text.optional(),
  })
  .refine(
    ({ privateKey, token, oauth }) =>
      [privateKey, token, oauth].filter(Boolean).length === 1,
    'Expected exactly one of privateKey, token and oauth',
  )
  .refine(({ username, oauth }) => username || oauth, {
    path: ['username'],
    error: 'Expected the user whose key or token this is',
  })
  .refine(settings => !settings.privateKey || readPrivateKey(settings), {
    path: ['privateKey'],
    error:
      'Expected a private key in PEM, with its privateKeyPassphrase if it is encrypted',
  })
  .transform(settings => ({
    ...settings,
    url: settings.url ?? `https://${settings.account}.snowflakecomputing.com`,
  }));

export type SnowflakeSettings = z.infer<typeof settingsSchema>;
