import { z } from 'zod';
import { parseDatabaseUrl, sslSchema } from '../databaseSettings';

const SSL_MODES = ['disable', 'prefer', 'require', 'verify-ca', 'verify-full'];

export const postgresSettingsSchema = z.strictObject({
  url: z.string().superRefine((url, context) => {
    const message = problemWith(url);
    if (message) {
      context.addIssue({ code: 'custom', message });
    }
  }),
  ssl: sslSchema.optional(),
});

export type PostgresSettings = z.infer<typeof postgresSettingsSchema>;

/** Never quotes the URL, which holds a password. */
function problemWith(text: string): string | undefined {
  const url = parseDatabaseUrl(text);
  if (!url || !/^postgres(ql)?:$/.test(url.protocol)) {
    return 'Expected postgres://user:password@host:5432/database, with special characters percent-encoded';
  }
  if (!url.username && !url.searchParams.has('user')) {
    return 'The URL names no user';
  }
  const mode = url.searchParams.get('sslmode');
  if (mode && ![...SSL_MODES, 'no-verify'].includes(mode)) {
    return `The URL's sslmode must be one of ${SSL_MODES.join(', ')}`;
  }
  if (['sslrootcert', 'sslcert', 'sslkey'].some(k => url.searchParams.has(k))) {
    return 'Give certificates as ssl.ca, ssl.cert and ssl.key, not in the URL';
  }
  return undefined;
}
