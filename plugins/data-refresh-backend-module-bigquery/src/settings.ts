import { toolUrlSchema } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

const UNITS = ['', 'KB', 'MB', 'GB', 'TB'];
const SIZE = /^(\d+(?:\.\d+)?) ?([KMGT]B)?$/i;
/** The least that BigQuery bills for a query that reads a table. */
const LEAST_BILLED = 10 * 1024 ** 2;

const text = z.string().min(1);

const capSchema = z
  .union([z.string(), z.number()])
  .transform(size => {
    const [, count, unit = ''] = SIZE.exec(String(size)) ?? [];
    const power = UNITS.indexOf(unit.toUpperCase());
    return Math.floor(Number(count) * 1024 ** power);
  })
  .refine(
    bytes => bytes >= LEAST_BILLED && Number.isSafeInteger(bytes),
    'Expected a size such as 500GB, of at least 10MB',
  );

function parseJson(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

const keySchema = z.object({
  type: z.literal('service_account'),
  client_email: text,
  private_key: text,
  token_uri: toolUrlSchema.optional(),
});

export const settingsSchema = z.strictObject({
  project: text.regex(/^([\w.-]+:)?[\w-]+$/, 'Expected the id of a project'),
  // It has no default, or an unset variable would lend a source the backend's identity.
  credentials: z.preprocess(
    parseJson,
    z.union([z.literal('ambient'), keySchema], {
      error: 'Expected the JSON key of a service account, or "ambient"',
    }),
  ),
  dataset: text.regex(/^\w+$/, 'Expected the name of a dataset').optional(),
  location: text.optional(),
  maximumBytesBilled: capSchema.prefault('10GB'),
  url: toolUrlSchema.optional(),
});

export type BigQuerySettings = z.infer<typeof settingsSchema>;
