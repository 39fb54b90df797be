import { quotedString } from '@duckdb/node-api';
import uniqBy from 'lodash/uniqBy';
import type { ColumnType } from '../../../sources/files/filesSettings';
import { readingKey, type Reading } from '../../../sources/files/readings';
import type { StagedTable } from '../../../sources/files/StagedTable';
import { failWhenRead } from '../../explainDuckDbError';
import { badFile, describeProblem, quoted, type Fix } from '../problems';
import type { Workspace } from '../Workspace';
import { isNullWord, NULL_WORD } from './nullWords';
import type { Place } from './Place';
import { excerpt, matches, trimmed, type TextSql } from './sql';

const SAMPLE_SIZE = 200;
const MAX_MISFITS = 50;
const MAX_NULL_VALUES = 5;
// A few words, or a date such as 0000-00-00 or 01/01/0001.
const MAY_MEAN_NULL = /^[^1-9\n]{1,40}$|\b0001\b/;

/** A column of text, as the reader of a format hands it over. */
export interface TextColumn {
  table: StagedTable;
  name: string;
  /** A query of every value as `cell`, with a number `place` for `locate`. */
  cells: string;
  locate(place: bigint): Promise<Place>;
  /** The format itself marks values as numbers, and they are written with the table's separator. */
  hasNumbers?: boolean;
  /** In this kind of file 1.200 is a fraction, unless something shows otherwise. */
  pointIsUsual?: boolean;
}

export interface Found {
  value: string;
  place: bigint;
}

/** Gives SQL for a cell with the table's `nullValues` as NULL. */
export function withoutNullValues(
  cell: string,
  { nullValues }: StagedTable,
): string {
  return nullValues?.length
    ? `if(trim(${cell}) IN (${nullValues.map(quotedString).join()}), NULL, ${cell})`
    : cell;
}

export function tidy(cell: string): string {
  return `nullif(${trimmed(cell)}, '')`;
}

/** The questions that the typing rules ask of a column, and the ways in which they refuse it. */
export class Column {
  /** A subquery of each `value` that is not empty, and its `place`. */
  readonly values: string;
  readonly declared?: ColumnType;

  constructor(
    readonly workspace: Workspace,
    readonly source: TextColumn,
  ) {
    const { table, name, cells } = source;
    const value = tidy(withoutNullValues('cell', table));
    this.values = `(FROM (SELECT ${value} AS value, place FROM (${cells}))
      WHERE value IS NOT NULL)`;
    this.declared = new Map(Object.entries(table.types ?? {})).get(name);
  }

  /** The first values that say something. They show what the column is meant to hold. */
  async sample(): Promise<string[]> {
    const rows = await this.workspace.rows<[string]>(
      `SELECT ${excerpt('value')} FROM ${this.values}
       WHERE NOT ${matches('value', `(?i)${NULL_WORD}`)} LIMIT ${SAMPLE_SIZE}`,
    );
    return rows.flat();
  }

  async find(condition: TextSql, limit = 1): Promise<Found[]> {
    const rows = await this.workspace.rows<[string, bigint]>(
      `SELECT ${excerpt('value')}, place FROM ${this.values}
       WHERE ${condition('value')} LIMIT ${limit}`,
    );
    return rows.map(([value, place]) => ({ value, place }));
  }

  misfits(fits: TextSql, limit = MAX_MISFITS): Promise<Found[]> {
    return this.find(text => `(${fits(text)}) IS NOT TRUE`, limit);
  }

  /** A wrong reading is nearly always ruled out by the first rows. */
  async allFit(fits: TextSql): Promise<boolean> {
    return (await this.misfits(fits, 1)).length === 0;
  }

  /** Notes the reading that the values prove, or with null that the config decides. */
  prove(reading: Reading | null): void {
    this.workspace.proved[this.key] = reading;
  }

  /** The reading that an earlier run proved. */
  get kept(): Reading | null | undefined {
    return this.workspace.kept[this.key];
  }

  /** The fix that gives the column a type. */
  typeFix(when: string, type: ColumnType): Fix {
    const { table, name } = this.source;
    return { when, options: { types: { ...table.types, [name]: type } } };
  }

  /**
   * Stands in for a column that cannot be read. It fails only the queries that
   * use it. A column whose type is declared fails the table at once.
   */
  async refuse(
    type: ColumnType,
    found: Found,
    why: string,
    ways: Fix[] | ((place: Place) => Fix[]),
  ): Promise<TextSql> {
    const place = await this.source.locate(found.place);
    const problem = `${place.line} has ${quoted(found.value)} in column ${quoted(this.source.name)}, ${why}`;
    const fixes = uniqBy(
      [
        ...(Array.isArray(ways) ? ways : ways(place)),
        this.typeFix('To keep the column as text', 'text'),
      ],
      ({ options }) => JSON.stringify(options),
    );
    if (this.declared) {
      throw badFile(place.file, problem, fixes);
    }
    const message = describeProblem(place.file, { problem, fixes });
    return text =>
      `if(${text} IS NULL, NULL::${type}, ${failWhenRead(message)})`;
  }

  /** Refuses values that are not of the column's type. Any of them may mean "no value". */
  refuseMisfits(
    type: ColumnType,
    misfits: Found[],
    fixes: Fix[] = [],
  ): Promise<TextSql> {
    const [first] = misfits;
    const words = [...new Set(misfits.map(({ value }) => value))]
      .filter(value => MAY_MEAN_NULL.test(value))
      .slice(0, MAX_NULL_VALUES);
    const nullValues = [...(this.source.table.nullValues ?? []), ...words];
    const asNull = words.includes(first.value)
      ? [{ when: 'If that means "no value"', options: { nullValues } }]
      : [];
    const isLabel = /^\p{L}/u.test(first.value) && !isNullWord(first.value);
    const others = /^(date|time)/.test(type) ? 'dates' : 'numbers';
    return this.refuse(
      type,
      first,
      this.declared
        ? `which is declared as ${this.declared} under types`
        : `which does not fit its ${others}`,
      place => [...fixes, ...asNull, ...(isLabel ? place.fixes : [])],
    );
  }

  private get key(): string {
    return readingKey(this.source.table, this.source.name);
  }
}
