import { z } from 'zod';

const SSL_MODES = ['disable', 'prefer', 'require', 'verify-ca', 'verify-full'];

export const postgresSettingsSchema = z.strictObject({
  url: z.string().superRefine((url, context) => {
    const message = problemWith(url);
    if (message) {
      context.addIssue({ code: 'custom', message });
    }
  }),
  ssl: z
    .union([
      z.boolean(),
      z.strictObject({
        ca: z.string().optional(),
        cert: z.string().optional(),
        key: z.string().optional(),
        rejectUnauthorized: z.boolean().optional(),
      }),
    ])
    .optional(),
});

export type PostgresSettings = z.infer<typeof postgresSettingsSchema>;

/** Never quotes the URL, which holds a password. */
function problemWith(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // An unencoded "/", "?" or "#" in a password pushes the "@" out of place.
  if (
    !url?.hostname ||
    !/^postgres(ql)?:$/.test(url.protocol) ||
    `${url.pathname}${url.hash}`.includes('@') ||
    !isDecodable(text)
  ) {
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

function isDecodable(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}
