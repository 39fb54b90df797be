import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import {
  conversions,
  matches,
  plainNumber,
  trimmed,
  type Conversion,
  type Digits,
  type ValueOptions,
} from './conversions';
import type { ColumnType } from '../../sources/files/filesSettings';
import type { Workspace } from './Workspace';

const MAX_DECIMAL_DIGITS = 38;

/** Takes SQL for a text, and gives SQL for its value. */
export type Converter = (text: string) => string;

interface TextColumn extends ValueOptions {
  name: string;
  /** A query whose one column, `cell`, holds every value. */
  cells: string;
  /** The required type. */
  declared?: ColumnType;
  /** The types to try; by default all. */
  allowed?: readonly ColumnType[];
  /** Whether 1.234 could mean 1234. */
  dotMayGroup?: boolean;
}

const tidy = (text: string): string => `nullif(${trimmed(text)}, '')`;

/** Gives a column a type only if every one of its values converts without loss. */
export async function inferType(
  workspace: Workspace,
  column: TextColumn,
): Promise<Converter> {
  const { declared } = column;
  const values = `(FROM (SELECT ${tidy('cell')} AS value FROM (${column.cells}))
    WHERE value IS NOT NULL)`;
  const [sample] = await workspace.rows(`FROM ${values} LIMIT 1`);
  if (declared === 'text' || (!declared && !sample)) {
    return text => text;
  }

  const allowed = declared ? [declared] : column.allowed;
  let misfit: string | undefined;
  for (const conversion of conversions(column)) {
    if (allowed && !allowed.includes(conversion.type)) {
      continue;
    }
    // A wrong type is nearly always ruled out by the first rows.
    const [row] = await workspace.rows<[string]>(
      `FROM ${values} WHERE (${conversion.fits('value')}) IS NOT TRUE LIMIT 1`,
    );
    const digits = row
      ? undefined
      : await digitsOf(workspace, conversion, values, column);
    if (digits) {
      return text => conversion.convert(tidy(text), digits);
    }
    misfit ??= row?.[0];
  }

  if (declared) {
    const value = misfit === undefined ? 'a longer number' : `"${misfit}"`;
    throw new SourceError(
      'query_error',
      `Column "${column.name}" is declared as ${declared} under types, but holds ${value}`,
    );
  }
  return text => text;
}

/** Judges numbers as a whole column; undefined if the type does not fit. */
async function digitsOf(
  workspace: Workspace,
  { type }: Conversion,
  values: string,
  column: TextColumn,
): Promise<Digits | undefined> {
  if (type !== 'decimal' && type !== 'double') {
    return { precision: 0, scale: 0 };
  }
  const [[whole, scale, hasExponent, looksGrouped]] = await workspace.rows<
    [number, number, boolean, boolean]
  >(`
    SELECT coalesce(max(strlen(split_part(digits, '.', 1))), 0)::INTEGER,
      coalesce(max(strlen(split_part(digits, '.', 2))), 0)::INTEGER,
      bool_or(digits ILIKE '%e%'),
      bool_and(${matches('digits', String.raw`\d{1,3}|[1-9]\d{0,2}\.\d{3}`)})
    FROM (SELECT ltrim(${plainNumber('value', column)}, '-') AS digits FROM ${values})
  `);
  const digits = { precision: whole + scale, scale };
  if (type === 'double') {
    return column.declared || hasExponent ? digits : undefined;
  }
  const unsure = column.dotMayGroup && !column.decimalSeparator && looksGrouped;
  // Whole numbers too long for a bigint are identifiers more often than amounts.
  const wanted = column.declared || scale > 0;
  return wanted && !unsure && digits.precision <= MAX_DECIMAL_DIGITS
    ? digits
    : undefined;
}
