import { toolUrlSchema } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

export interface TrinoSettings {
  url: string;
  username?: string;
  password?: string;
  token?: string;
  catalog?: string;
  schema?: string;
  ca?: string;
}

const PRIVATE_URL = /^(https:|http:\/\/(localhost|127\.0\.0\.1)(:\d+)?(\/|$))/i;

const headerValue = z
  .string()
  .trim()
  .regex(/^[ -~]+$/, 'Expected one line of ASCII text')
  .optional();

export const settingsSchema: z.ZodType<TrinoSettings> = z
  .strictObject({
    url: toolUrlSchema,
    username: headerValue,
    password: z.string().min(1).optional(),
    token: headerValue,
    catalog: headerValue,
    schema: headerValue,
    ca: z.string().optional(),
  })
  .refine(({ username, token }) => username || token, {
    path: ['username'],
    error: 'Expected a username or a token',
  })
  .refine(({ password, token }) => !(password && token), {
    path: ['token'],
    error: 'Expected a password or a token, not both',
  })
  .refine(
    ({ url, password, token }) => !(password || token) || PRIVATE_URL.test(url),
    {
      path: ['url'],
      error: 'Expected an https URL, since a password or token is sent to it',
    },
  )
  .refine(({ catalog, schema }) => catalog || !schema, {
    path: ['catalog'],
    error: 'Expected the catalog that the schema is in',
  });
