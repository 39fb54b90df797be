import { z } from 'zod';

export const sslSchema = z.union([
  z.boolean(),
  z.strictObject({
    ca: z.string().optional(),
    cert: z.string().optional(),
    key: z.string().optional(),
    rejectUnauthorized: z.boolean().optional(),
  }),
]);

/** Nothing, unless it names a host and its special characters are encoded. */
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
