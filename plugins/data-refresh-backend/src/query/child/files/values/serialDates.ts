// A spreadsheet stores a date as a number of days, and exports that number
// from a cell that has lost its date format.

import type { Column } from './Column';
import { matches, type TextSql } from './sql';

/** From 1982 to 2064. */
const SERIAL = String.raw`[345]\d{4}([.,]\d+)?`;
const NAMES_A_DATE =
  /(^|[ _])(date|datum|fecha|at|on|timestamp)$|^date[ _]|^day$/i;

/**
 * Reads such numbers in a column that is declared to hold dates, and refuses
 * them in one that is only named like a date. Resolves to nothing for any other.
 */
export async function typeSerialDates(
  column: Column,
  sample: string[],
): Promise<TextSql | undefined> {
  const { declared, source } = column;
  const mayBeDates = declared
    ? declared === 'date' || declared === 'timestamp'
    : NAMES_A_DATE.test(source.name);
  const serial = new RegExp(`^${SERIAL}$`);
  if (!mayBeDates || !sample[0] || !sample.every(each => serial.test(each))) {
    return undefined;
  }
  if (!declared) {
    const [first] = await column.find(() => 'true');
    const whole = sample.every(each => /^\d+$/.test(each));
    const type = whole ? 'date' : 'timestamp';
    return column.refuse(type, first, "which could be a spreadsheet's date", [
      column.typeFix('If it counts the days since 1900', type),
      column.typeFix('If it is a number', whole ? 'bigint' : 'decimal'),
    ]);
  }
  const misfits = await column.misfits(text =>
    matches(
      text,
      declared === 'date' ? String.raw`\d{5}` : String.raw`\d{5}([.,]\d+)?`,
    ),
  );
  return misfits.length > 0
    ? column.refuseMisfits(declared, misfits)
    : text =>
        `(TIMESTAMP '1899-12-30' + to_seconds(round(replace(${text}, ',', '.')::DOUBLE * 86400)))::${declared}`;
}
