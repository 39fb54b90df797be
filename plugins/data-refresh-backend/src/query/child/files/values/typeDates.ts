import { quotedString } from '@duckdb/node-api';
import type { Fix } from '../problems';
import type { Column } from './Column';
import {
  conversionsOf,
  ISO_CONVERSIONS,
  type Conversion,
} from './dateConversions';
import { formsOf, orderOf } from './dates';
import type { TextSql } from './sql';
import { unknownZone, zoneFixes } from './zones';

/** Resolves to nothing if the column does not hold dates. */
export async function typeDates(
  column: Column,
  sample: string[],
): Promise<TextSql | undefined> {
  const { declared } = column;
  const { table } = column.source;
  const given = [table.dateFormat, table.timestampFormat].flatMap(
    format => format ?? [],
  );
  const shaped = sample.map(formsOf).filter(forms => forms.length > 0);
  const mostlyShaped = shaped.length > sample.length / 2;
  if (!declared && !mostlyShaped && given.length === 0) {
    return undefined;
  }

  const [forms = []] = shaped;
  const conversions = [
    ...given.flatMap(f => conversionsOf({ formats: [f] }, sample, table)),
    ...ISO_CONVERSIONS,
    ...forms.flatMap(form => conversionsOf(form, sample, table)),
  ].filter(({ type }) => (declared ?? type) === type);
  const counts = await countFits(column, conversions, sample);
  // A file that contradicts the table's options is not read in another way.
  const orders = given.flatMap(format => orderOf(format) ?? []);
  const isAllowed = ({ form }: Conversion): boolean =>
    !form.needsConsent &&
    (!form.order || orders.length === 0 || orders.includes(form.order));

  const fitting: Conversion[] = [];
  for (const [index, conversion] of conversions.entries()) {
    if (
      counts[index] === sample.length &&
      !fitting.some(({ form }) => form === conversion.form) &&
      (await column.allFit(conversion.fits))
    ) {
      if (isAllowed(conversion) && !conversion.form.order) {
        column.prove(null);
        return conversion.convert;
      }
      fitting.push(conversion);
    }
  }
  if (fitting.some(isAllowed)) {
    return chooseOrder(column, fitting.filter(isAllowed));
  }
  if (fitting.length > 0) {
    const [first] = await column.find(() => 'true');
    return column.refuse(
      fitting[0].type,
      first,
      fitting[0].form.order
        ? "whose dates are not in the order of the table's format"
        : 'a date with a year of two digits',
      fitting.map(formatFix),
    );
  }

  const most = Math.max(...counts);
  const namesMonths = forms.some(({ formats }) => formats[0].includes('%b'));
  const meantAsDates =
    most > sample.length / 2 || (mostlyShaped && (most > 0 || namesMonths));
  return declared || meantAsDates
    ? refuseMisfits(column, conversions[counts.indexOf(most)])
    : undefined;
}

/** How many of the sample each conversion reads, if every zone were known. */
async function countFits(
  { workspace, source }: Column,
  conversions: Conversion[],
  sample: string[],
): Promise<number[]> {
  const values = sample.map(value => {
    const zone = unknownZone(value, source.table);
    return quotedString(zone ? value.replace(zone, 'UTC') : value);
  });
  const counts = conversions.map(
    ({ fits }) => `count(*) FILTER (${fits('value')})::INTEGER`,
  );
  const [row] = await workspace.rows<number[]>(
    `SELECT ${counts.join()} FROM unnest([${values.join()}]::VARCHAR[]) AS sample(value)`,
  );
  return row;
}

async function chooseOrder(
  column: Column,
  fitting: Conversion[],
): Promise<TextSql> {
  const [first, second] = fitting;
  if (!second) {
    column.prove(first.form.order ?? null);
    return first.convert;
  }
  const chosen =
    fitting.find(({ form }) => form.order === column.kept) ??
    fitting.find(({ form }) => form.usual);
  if (chosen) {
    return chosen.convert;
  }
  const [doubtful] = await column.find(
    text => `${first.convert(text)} <> ${second.convert(text)}`,
  );
  return doubtful
    ? column.refuse(
        first.type,
        doubtful,
        'which could have the day or the month first',
        fitting.map(formatFix),
      )
    : first.convert;
}

function formatFix({ form: { formats } }: Conversion): Fix {
  const [dateFormat] = formats;
  const parts: Record<string, string> = { d: 'day', Y: 'year', y: 'year' };
  const first = parts[dateFormat[1]] ?? 'month';
  return { when: `If the ${first} comes first`, options: { dateFormat } };
}

async function refuseMisfits(
  column: Column,
  { type, fits }: Conversion,
): Promise<TextSql | undefined> {
  const misfits = await column.misfits(fits);
  const [first] = misfits;
  const { table } = column.source;
  const zone = unknownZone(first.value, table);
  if (zone) {
    return column.refuse(
      type,
      first,
      `and ${zone} does not name one time zone`,
      zoneFixes(zone, table),
    );
  }
  // No type holds a time finer than a microsecond, and as text it loses nothing.
  return !column.declared && /:\d\d\.\d{7}/.test(first.value)
    ? undefined
    : column.refuseMisfits(type, misfits);
}
