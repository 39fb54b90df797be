import type { Knex } from 'knex';
import { identity, mapValues, memoize, pick, snakeCase } from 'lodash';
import { insertRows, updateRows, upsertRows, type Row } from './bulk';
import { anyOf } from './clauses';

/** How a field is stored, and its value in a new record. */
export interface ColumnType<T> {
  decode(stored: unknown): T;
  encode?(value: T): unknown;
  initial?: T;
}

type NotNull<T> = ColumnType<T> & { orNull: ColumnType<T | null> };

function notNull<T>(type: ColumnType<T>): NotNull<T> {
  return { ...type, orNull: { ...type, initial: null } };
}

const text = notNull<string>({
  decode: stored => stored as string,
  // Half a character would make PostgreSQL refuse the whole batch.
  encode: value => value.toWellFormed(),
});

/** Rows share one copy of each value, which makes counting 10,000 of them much faster. */
const oneOf = <T extends string>(): NotNull<T> =>
  notNull({ decode: memoize(stored => stored as T) });

/** The types of column. The engines return big integers and booleans differently. */
export const column = {
  number: notNull({ decode: Number, initial: 0 }),
  flag: notNull<boolean>({ decode: Boolean, initial: false }),
  text,
  bytes: notNull({ decode: stored => stored as Buffer }),
  oneOf,
  json: <T>(): NotNull<T> =>
    notNull<T>({
      decode: stored => JSON.parse(String(stored)),
      encode: value => JSON.stringify(value),
    }),
};

const columnOf = memoize((key: string) => snakeCase(key));

type Query = Knex.QueryBuilder;
type Key<T> = keyof T & string;

/** The records in which each field has the given value, or one of several. */
export type Filter<T> = { [K in keyof T]?: T[K] | readonly (T[K] | null)[] };

/** The fields of a new record. The rest start as null, zero or false. */
type Given<T> = Partial<T> & {
  [
    K in keyof T as null extends T[K]
      ? never
      : T[K] extends number | boolean
        ? never
        : K
  ]: T[K];
};

export type RecordOf<T> = T extends Table<infer Fields> ? Fields : never;

/** One table, read and written as typed records. A field's column is its name in snake case. */
export class Table<T extends object> {
  private readonly columns: (ColumnType<unknown> & {
    key: Key<T>;
    name: string;
  })[];
  /** V8 stores a copy of this object compactly, unlike one built key by key. */
  private readonly blank: Record<keyof T, unknown>;

  constructor(
    private readonly name: string,
    private readonly types: { [K in keyof T]: ColumnType<T[K]> },
  ) {
    this.columns = (Object.keys(types) as Key<T>[]).map(key => ({
      ...types[key],
      key,
      name: columnOf(key),
    }));
    this.blank = {
      ...mapValues(types, type => type.initial),
    };
  }

  create(given: Given<T>): T {
    return { ...this.blank, ...given } as T;
  }

  where(db: Knex, filter: Filter<T> = {}): Query {
    const query = db(this.name);
    for (const [key, value] of Object.entries(filter)) {
      const name = `${this.name}.${columnOf(key)}`;
      const encode = this.types[key as Key<T>].encode ?? identity;
      query.where(
        Array.isArray(value)
          ? anyOf(
              db,
              name,
              value.filter(each => each !== null),
            )
          : { [name]: value === null ? null : encode(value as T[Key<T>]) },
      );
    }
    return query;
  }

  /** The records that a query finds, with only `keys` if any are given. */
  async read<K extends Key<T> = Key<T>>(
    query: Query,
    ...keys: K[]
  ): Promise<Pick<T, K>[]> {
    const names = keys.length > 0 ? keys.map(columnOf) : ['*'];
    const rows: Row[] = await query.select(
      names.map(name => `${this.name}.${name}`),
    );
    return rows.map(keys.length > 0 ? this.pick(keys).fromRow : this.fromRow);
  }

  readonly find = async <K extends Key<T> = Key<T>>(
    db: Knex,
    filter: Filter<T> = {},
    ...keys: K[]
  ): Promise<Pick<T, K>[]> => {
    const matchesNothing = Object.values(filter).some(
      value => Array.isArray(value) && value.every(each => each === null),
    );
    return matchesNothing ? [] : this.read(this.where(db, filter), ...keys);
  };

  /** Inserts records that have the same fields, and returns the fields asked for. */
  async insert<K extends Key<T>>(
    db: Knex,
    records: Partial<T>[],
    ...returning: K[]
  ): Promise<Pick<T, K>[]> {
    const rows = await insertRows(
      db,
      this.name,
      records.map(this.toRow),
      returning.map(columnOf),
    );
    return rows.map(this.pick(returning).fromRow);
  }

  /** Inserts records, or updates those that are stored under the same `keys`. */
  async upsert(
    db: Knex,
    records: Partial<T>[],
    ...keys: Key<T>[]
  ): Promise<void> {
    await upsertRows(
      db,
      this.name,
      keys.map(columnOf),
      records.map(this.toRow),
    );
  }

  /** Resolves to the number of rows changed. */
  async update(
    db: Knex,
    filter: Filter<T>,
    changes: Partial<T>,
  ): Promise<number> {
    return this.where(db, filter).update(this.toRow(changes));
  }

  /** Moves back the times under `keys` that are still in the future. See `movedBack`. */
  async moveBack(
    db: Knex,
    filter: Filter<T>,
    keys: Key<T>[],
    now: number,
    lead: number,
  ): Promise<void> {
    for (const name of keys.map(columnOf)) {
      await this.where(db, filter).where(name, '>', now).decrement(name, lead);
    }
  }

  /** Stores the fields that each record has, in the row with the same `key`. */
  updateEach(db: Knex, key: Key<T>, records: Partial<T>[]): Promise<void> {
    return updateRows(db, this.name, columnOf(key), records.map(this.toRow));
  }

  readonly fromRow = (row: Row): T => {
    const record = { ...this.blank };
    for (const { key, name, decode } of this.columns) {
      record[key] = row[name] === null ? null : decode(row[name]);
    }
    return record as T;
  };

  readonly toRow = (record: Partial<T>): Row => {
    const row: Row = {};
    for (const { key, name, encode } of this.columns) {
      const value = record[key];
      if (value !== undefined) {
        row[name] = value !== null && encode ? encode(value) : value;
      }
    }
    return row;
  };

  private pick<K extends Key<T>>(keys: K[]): Table<Pick<T, K>> {
    return new Table<Pick<T, K>>(this.name, pick(this.types, keys));
  }
}
