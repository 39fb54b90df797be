import { resolve } from 'node:path';
import { z } from 'zod';

const FORMATS = ['csv', 'tsv', 'json', 'xlsx', 'parquet'] as const;
type Format = (typeof FORMATS)[number];

const EXTENSIONS: Partial<Record<string, Format>> = {
  csv: 'csv',
  txt: 'csv',
  tsv: 'tsv',
  tab: 'tsv',
  json: 'json',
  jsonl: 'json',
  ndjson: 'json',
  xlsx: 'xlsx',
  xlsm: 'xlsx',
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

const valueOptions = {
  dateFormat: strptimeFormat.optional(),
  timestampFormat: strptimeFormat.optional(),
  zoneAbbreviations: z
    .record(
      z.string().regex(/^[A-Z]{1,5}$/),
      z
        .string()
        .regex(/^[+-]\d\d:\d\d$/, "Expected an offset such as '+01:00'"),
    )
    .optional(),
  decimalSeparator: z.enum(['.', ',']).optional(),
  nullValues: z.array(z.string()).optional(),
  types: z.record(z.string(), z.enum(COLUMN_TYPES)).optional(),
};

const gridOptions = {
  skip: z.int().min(0).optional(),
  skipFooter: z.int().min(0).optional(),
  columns: z.array(z.string().min(1)).min(1).optional(),
  totalRow: z.enum(['drop', 'keep']).optional(),
};

const textOptions = {
  encoding: z
    .string()
    .refine(isEncoding, 'Expected an encoding such as windows-1252 or utf-16')
    .optional(),
};

const csvOptions = {
  delimiter: z
    .string()
    .transform(text => text.replace('\\t', '\t'))
    .pipe(z.string().regex(/^[^"\r\n]$/, 'Expected one character'))
    .optional(),
  quote: z.enum(['"', 'none']).optional(),
};

const workbookOptions = {
  // YAML reads the name 2027 as a number.
  sheet: z.union([z.string().min(1), z.int().transform(String)]).optional(),
};

const UNUSED_OPTIONS: Record<Format, object> = {
  csv: workbookOptions,
  tsv: workbookOptions,
  json: { ...gridOptions, ...csvOptions, ...workbookOptions },
  xlsx: { ...textOptions, ...csvOptions },
  parquet: {
    ...valueOptions,
    ...gridOptions,
    ...textOptions,
    ...csvOptions,
    ...workbookOptions,
  },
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
      ...valueOptions,
      ...gridOptions,
      ...textOptions,
      ...csvOptions,
      ...workbookOptions,
    }),
  )
  .transform((table, context) => {
    const format = table.format ?? formatOf(table.path);
    if (!format) {
      const message = `The name does not tell the format. Set format to one of ${FORMATS.join(', ')}, or save an .xls or .ods workbook as .xlsx`;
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
