import { z } from 'zod';

const sslSchema = z.union([
  z.boolean(),
  z.strictObject({
    ca: z.string().optional(),
    cert: z.string().optional(),
    key: z.string().optional(),
    rejectUnauthorized: z.boolean().optional(),
  }),
]);

export interface DatabaseSettings {
  url: string;
  ssl?: z.infer<typeof sslSchema>;
}

type Login = Partial<
  Record<'password' | 'user' | 'host' | 'database', string | null>
>;

/** `problemWith` must never quote the URL, which holds a password. */
export function databaseSchema(
  problemWith: (url: string) => string | undefined,
): z.ZodType<DatabaseSettings> {
  return z.strictObject({
    url: z.string().superRefine((url, context) => {
      const message = problemWith(url);
      if (message) {
        context.addIssue({ code: 'custom', message });
      }
    }),
    ssl: sslSchema.optional(),
  });
}

/** Undefined if the URL has no host, or has unencoded special characters. */
export function parseDatabaseUrl(text: string): URL | undefined {
  try {
    decodeURIComponent(text);
    const url = new URL(text);
    // An unencoded "/", "?" or "#" in a password pushes the "@" out of place.
    const isMisplaced = `${url.pathname}${url.hash}`.includes('@');
    return url.hostname && !isMisplaced ? url : undefined;
  } catch {
    return undefined;
  }
}

/** The secrets of a login, with the password both as typed and as decoded. */
export function loginSecrets(
  { url, ssl }: DatabaseSettings,
  { password, user, host, database }: Login,
): string[] {
  const key = typeof ssl === 'object' ? ssl.key : undefined;
  const typed = new URL(url).password;
  return [url, typed, password, user, host, database, key].flatMap(
    secret => secret || [],
  );
}
