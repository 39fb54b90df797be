import { snakeCase } from 'lodash';

/** A row as knex gives it. */
export type Row = Record<string, unknown>;

// The engines disagree on how big integers and booleans come back.
const DECODERS = {
  text: String,
  number: Number,
  boolean: Boolean,
  json: (value: unknown): unknown => JSON.parse(String(value)),
};

/** Converts between a table's rows and the records that the code works with. */
export class Table<T extends object> {
  private readonly columns: {
    key: keyof T;
    column: string;
    kind: keyof typeof DECODERS;
  }[];

  constructor(kinds: { [Key in keyof T]-?: keyof typeof DECODERS }) {
    this.columns = (Object.keys(kinds) as (keyof T & string)[]).map(key => ({
      key,
      column: snakeCase(key),
      kind: kinds[key],
    }));
  }

  get columnNames(): string[] {
    return this.columns.map(({ column }) => column);
  }

  readonly fromRow = (row: Row): T =>
    Object.fromEntries(
      this.columns.map(({ key, column, kind }) => [
        key,
        row[column] === null ? null : DECODERS[kind](row[column]),
      ]),
    ) as T;

  readonly toRow = (record: Partial<T>): Row =>
    Object.fromEntries(
      this.columns
        .filter(({ key }) => record[key] !== undefined)
        .map(({ key, column, kind }) => [
          column,
          kind === 'json' && record[key] !== null
            ? JSON.stringify(record[key])
            : record[key],
        ]),
    );
}
