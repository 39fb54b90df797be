import { snakeCase } from 'lodash';

/** A row as knex gives it. */
export type Row = Record<string, unknown>;

const asIs = (value: unknown): unknown => value;

// The engines disagree on how big integers and booleans come back.
const CODECS = {
  // Half a character would make PostgreSQL refuse the batch that it came in.
  text: {
    decode: String,
    encode: (text: unknown) => String(text).toWellFormed(),
  },
  number: { decode: Number, encode: asIs },
  boolean: { decode: Boolean, encode: asIs },
  json: {
    decode: (text: unknown): unknown => JSON.parse(String(text)),
    encode: (value: unknown): string => JSON.stringify(value),
  },
};

interface Column<T> {
  key: keyof T;
  name: string;
  decode(stored: unknown): unknown;
  encode(value: unknown): unknown;
}

/** Converts between a table's rows and the records that the code works with. */
export class Table<T extends object> {
  private readonly columns: Column<T>[];
  /** V8 keeps a copy of this compact, and an object built key by key not. */
  private readonly blank: Record<keyof T, unknown>;

  constructor(kinds: { [Key in keyof T]-?: keyof typeof CODECS }) {
    this.columns = (Object.keys(kinds) as (keyof T & string)[]).map(key => ({
      key,
      name: snakeCase(key),
      ...CODECS[kinds[key] as keyof typeof CODECS],
    }));
    this.blank = { ...kinds };
  }

  get columnNames(): string[] {
    return this.columns.map(({ name }) => name);
  }

  readonly fromRow = (row: Row): T => {
    const record = { ...this.blank };
    for (const { key, name, decode } of this.columns) {
      record[key] = row[name] === null ? null : decode(row[name]);
    }
    return record as T;
  };

  readonly toRow = (record: Partial<T>): Row =>
    this.encode(record, this.columns);

  /** Rows of the key, and of the columns in which any of the records has changed. */
  toChangedRows(key: keyof T, changes: { before: T; after: T }[]): Row[] {
    const columns = this.columns.filter(
      column =>
        column.key === key ||
        changes.some(
          ({ before, after }) => before[column.key] !== after[column.key],
        ),
    );
    return changes.map(({ after }) => this.encode(after, columns));
  }

  private encode(record: Partial<T>, columns: Column<T>[]): Row {
    const row: Row = {};
    for (const { key, name, encode } of columns) {
      const value = record[key];
      if (value !== undefined) {
        row[name] = value === null ? null : encode(value);
      }
    }
    return row;
  }
}
