import { resolve } from 'node:path';
import { z } from 'zod';

const FORMATS = ['csv', 'tsv', 'json', 'parquet'] as const;
type Format = (typeof FORMATS)[number];

const EXTENSIONS: Partial<Record<string, Format>> = {
  csv: 'csv',
  txt: 'csv',
  tsv: 'tsv',
  tab: 'tsv',
  json: 'json',
  jsonl: 'json',
  ndjson: 'json',
  parquet: 'parquet',
};

const COLUMN_TYPES = [
  'boolean',
  'bigint',
  'decimal',
  'double',
  'date',
  'timestamp',
  'timestamptz',
  'text',
] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];

const strptimeFormat = z
  .string()
  .regex(/%[Yy]/, 'Expected a format with a year, such as %d/%m/%Y');

const csvOptions = {
  skip: z.int().min(0).optional(),
  columns: z.array(z.string().min(1)).min(1).optional(),
  delimiter: z
    .string()
    .transform(text => text.replace('\\t', '\t'))
    .pipe(z.string().regex(/^[^"\r\n]$/, 'Expected one character'))
    .optional(),
  decimalSeparator: z.enum(['.', ',']).optional(),
  totalRow: z.enum(['drop', 'keep']).optional(),
  nullValues: z.array(z.string()).optional(),
  types: z.record(z.string(), z.enum(COLUMN_TYPES)).optional(),
};

const textOptions = {
  encoding: z
    .string()
    .refine(isEncoding, 'Expected an encoding such as windows-1252 or utf-16')
    .optional(),
  dateFormat: strptimeFormat.optional(),
  timestampFormat: strptimeFormat.optional(),
};

const UNUSED_OPTIONS: Record<Format, object> = {
  csv: {},
  tsv: {},
  json: csvOptions,
  parquet: { ...csvOptions, ...textOptions },
};

const tableSchema = z
  .preprocess(
    table => (typeof table === 'string' ? { path: table } : table),
    z.strictObject({
      path: z
        .string()
        .min(1)
        .refine(path => !isUrl(path) || URL.canParse(path), 'Not a valid URL'),
      format: z.enum(FORMATS).optional(),
      ...textOptions,
      ...csvOptions,
    }),
  )
  .transform((table, context) => {
    const format = table.format ?? formatOf(table.path);
    if (!format) {
      const message = `The name does not tell the format. Set format to one of ${FORMATS.join(', ')}`;
      context.addIssue({ code: 'custom', message });
      return z.NEVER;
    }
    for (const key of Object.keys(table)) {
      if (key in UNUSED_OPTIONS[format]) {
        const message = `Not an option of ${format} files`;
        context.addIssue({ code: 'custom', path: [key], message });
      }
    }
    // The child process has another working directory.
    return { ...table, format, base: resolve() };
  });

export const filesSettingsSchema = z.strictObject({
  tables: z.record(z.string(), tableSchema).superRefine((tables, context) => {
    const names = Object.keys(tables);
    const folded = names.map(name => name.toLowerCase());
    names.forEach((name, index) => {
      if (!/^[\p{L}\p{N}_ -]+$/u.test(name)) {
        const message =
          'A table name may hold letters, digits, _, - and spaces';
        context.addIssue({ code: 'custom', path: [name], message });
      } else if (folded.indexOf(folded[index]) !== index) {
        const message = 'Differs from another table name only in case';
        context.addIssue({ code: 'custom', path: [name], message });
      }
    });
  }),
});

export type FilesSettings = z.infer<typeof filesSettingsSchema>;
export type Table = z.infer<typeof tableSchema>;

export function isUrl(path: string): boolean {
  return /^[a-z][a-z0-9+.-]+:\/\//i.test(path);
}

function formatOf(path: string): Format | undefined {
  const name = isUrl(path) ? path.replace(/[?#].*/, '') : path;
  return EXTENSIONS[/\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? ''];
}

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}
