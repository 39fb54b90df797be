import { quotedString } from '@duckdb/node-api';
import type { Fix } from '../problems';
import type { Column } from './Column';
import {
  fitsDouble,
  isNumber,
  meantAsNumbers,
  numberPattern,
  PLAIN,
  SEPARATORS,
  toPlain,
  unitOf,
  WHOLE,
  type Separator,
} from './numbers';
import { matches, type TextSql } from './sql';

const MAX_DECIMAL_DIGITS = 38;
const CURRENCY_SIGN = /\p{Sc}/u;

/** One way to read a column's numbers. */
interface Notation {
  separator: Separator;
  fits: TextSql;
  /** Rewrites a value that fits as DuckDB reads it. */
  plain: TextSql;
}

const AS_WRITTEN: Notation = {
  separator: '.',
  fits: text => matches(text, PLAIN),
  plain: text => text,
};

/** Resolves to nothing if the column does not hold numbers. */
export async function typeNumbers(
  column: Column,
  sample: string[],
): Promise<TextSql | undefined> {
  const { declared, source } = column;
  if (!declared && !meantAsNumbers(sample, [])) {
    return undefined;
  }
  const isBigint: TextSql = text =>
    `${matches(text, `-?${WHOLE}`)} AND TRY_CAST(${text} AS BIGINT) IS NOT NULL`;
  if ((declared ?? 'bigint') === 'bigint' && (await column.allFit(isBigint))) {
    return text => `${text}::BIGINT`;
  }

  const given =
    source.table.decimalSeparator ?? (source.hasNumbers ? '.' : undefined);
  // A currency sign does not change a number. Another unit may, as % or k do,
  // so it is left out only once the column's type is declared.
  const unit = sample
    .map(unitOf)
    .find(each => each && (declared || CURRENCY_SIGN.test(each)));
  const notations = (given ? [given] : SEPARATORS).map(separator =>
    notationOf(separator, unit),
  );
  const fitting: Notation[] = [];
  for (const notation of notations) {
    // Rewriting every value is slow, and most files do not need it.
    if (notation.separator === '.' && (await column.allFit(AS_WRITTEN.fits))) {
      fitting.push(AS_WRITTEN);
    } else if (await column.allFit(notation.fits)) {
      fitting.push(notation);
    }
  }

  if (fitting.length === 0) {
    return refuseMisfits(column, sample, notations, unit);
  }
  if (fitting.length === 1) {
    column.prove(given ? null : fitting[0].separator);
    return chooseType(column, fitting[0]);
  }
  const kept = fitting.find(({ separator }) => separator === column.kept);
  if (kept) {
    return chooseType(column, kept);
  }
  const [doubtful] = await column.find(text =>
    matches(
      text,
      source.pointIsUsual ? String.raw`.*,\d.*` : String.raw`.*[.,]\d.*`,
    ),
  );
  return doubtful
    ? column.refuse(
        'decimal',
        doubtful,
        'which could hold a fraction or thousands',
        SEPARATORS.map(separatorFix),
      )
    : chooseType(column, fitting[0]);
}

function notationOf(separator: Separator, unit?: string): Notation {
  function bare(text: string): string {
    if (!unit) {
      return text;
    }
    const without = `replace(${text}, ${quotedString(unit)}, '')`;
    return CURRENCY_SIGN.test(unit)
      ? without
      : `if(contains(${text}, ${quotedString(unit)}), ${without}, NULL)`;
  }
  return {
    separator,
    fits: text => matches(bare(text), numberPattern(separator)),
    plain: text => toPlain(bare(text), separator),
  };
}

function separatorFix(decimalSeparator: Separator): Fix {
  const example = decimalSeparator === '.' ? '1,234.5' : '1.234,5';
  return {
    when: `If numbers are written like ${example}`,
    options: { decimalSeparator },
  };
}

async function refuseMisfits(
  column: Column,
  sample: string[],
  notations: Notation[],
  leftOut = '',
): Promise<TextSql | undefined> {
  const fits = ({ separator }: Notation): number =>
    sample.filter(value => isNumber(value.replace(leftOut, ''), separator))
      .length;
  const [best] = [...notations].sort((a, b) => fits(b) - fits(a));
  const misfits = await column.misfits(best.fits);
  const values = misfits.map(({ value }) => value);
  if (!column.declared && !meantAsNumbers(sample, values)) {
    return undefined;
  }

  const unit = unitOf(sample[0] ?? '');
  if (!leftOut && unit && sample.every(v => unitOf(v) === unit)) {
    return column.refuse('decimal', misfits[0], 'a number with a unit', [
      column.typeFix(`To read the numbers without "${unit.trim()}"`, 'decimal'),
    ]);
  }
  const other = best.separator === '.' ? ',' : '.';
  const otherFits = notations.length === 1 && isNumber(values[0], other);
  return column.refuseMisfits(
    'decimal',
    misfits,
    otherFits ? [separatorFix(other)] : [],
  );
}

/** Picks the narrowest type that holds every number, once all values are numbers. */
async function chooseType(
  column: Column,
  notation: Notation,
): Promise<TextSql | undefined> {
  const { declared, workspace, values } = column;
  const { plain } = notation;
  const [[whole, scale, leastScale, hasExponent]] = await workspace.rows<
    [number, number, number, boolean]
  >(`
    SELECT coalesce(max(length - scale - sign(scale)), 0)::INTEGER,
      coalesce(max(scale), 0)::INTEGER, min(nullif(scale, 0))::INTEGER,
      bool_or(contains(digits, 'e') OR contains(digits, 'E'))
    FROM (
      SELECT ${plain('value')} AS digits,
        strlen(digits) - prefix(digits, '-')::INTEGER AS length,
        strlen(split_part(digits, '.', 2)) AS scale
      FROM ${values})`);
  const precision = whole + scale;

  if (!declared && !column.source.hasNumbers && !hasExponent) {
    if (scale === 0 && (await areIdentifiers(column))) {
      return undefined;
    }
    const refusal =
      scale > leastScale && (await refuseLikelyCodes(column, notation));
    if (refusal) {
      return refusal;
    }
  }

  const wholeOrNot = scale > 0 ? 'decimal' : 'bigint';
  const type = declared ?? (hasExponent ? 'double' : wholeOrNot);
  let fits: TextSql | undefined;
  if (type === 'double') {
    fits = text => fitsDouble(plain(text));
  } else if (type === 'bigint') {
    fits = text =>
      `${matches(plain(text), String.raw`-?\d+`)} AND TRY_CAST(${plain(text)} AS BIGINT) IS NOT NULL`;
  } else if (hasExponent || precision > MAX_DECIMAL_DIGITS) {
    const room = Math.max(1, MAX_DECIMAL_DIGITS - scale);
    fits = text =>
      matches(plain(text), String.raw`-?\d{0,${room}}(\.\d{1,37})?`);
  }
  const misfits = fits ? await column.misfits(fits) : [];
  if (misfits.length > 0) {
    // Numbers too long for any type are identifiers more often than amounts.
    return declared && column.refuseMisfits(type, misfits);
  }
  // Parsing 18 digits is far quicker, but arithmetic on them soon overflows.
  return type === 'decimal'
    ? text =>
        `${plain(text)}::DECIMAL(${precision <= 18 ? 18 : 38}, ${scale})::DECIMAL(38, ${scale})`
    : text => `${plain(text)}::${type}`;
}

/** Whether whole numbers are all like +46, (1) or 912 345 678, with nothing that an amount has. */
async function areIdentifiers({ workspace, values }: Column): Promise<boolean> {
  const [[identifiers]] = await workspace.rows<[boolean]>(`
    SELECT bool_or(prefix(value, '+')) AND NOT bool_or(${matches('value', '[-−–].*')})
      OR bool_and(prefix(value, '('))
      OR bool_and(${matches('value', String.raw`\d{3}([ .]\d{3}){2,}`)})
    FROM ${values}`);
  return identifiers;
}

/** Refuses a column in which codes such as 345.1 and 345.10 would become one number. */
async function refuseLikelyCodes(
  column: Column,
  { plain }: Notation,
): Promise<TextSql | undefined> {
  const fractions = `(FROM (SELECT ${plain('value')} AS digits, * FROM ${column.values})
    WHERE contains(digits, '.'))`;
  const [pair] = await column.workspace.rows<[string, bigint, string]>(`
    SELECT padded.value, padded.place, other.value
    FROM ${fractions} AS padded JOIN ${fractions} AS other
      ON left(padded.digits, -1) = other.digits
    WHERE suffix(padded.digits, '0') LIMIT 1`);
  if (!pair) {
    return undefined;
  }
  const [value, place, other] = pair;
  return column.refuse(
    'decimal',
    { value, place },
    `which also has "${other}"`,
    [
      column.typeFix('If they are different codes', 'text'),
      column.typeFix('If they are the same number', 'decimal'),
    ],
  );
}
