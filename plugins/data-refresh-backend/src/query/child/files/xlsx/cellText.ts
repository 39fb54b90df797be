import type { CellValue } from 'hucre/xlsx';
import { DAY } from '../../../../platform/time';

/** Day zero of a workbook's two date systems. */
const ZERO_1900 = Date.UTC(1899, 11, 31);
const ZERO_1904 = Date.UTC(1904, 0, 1);

/** Writes a cell's value as a clean CSV file would have it. `format` is its number format. */
export function cellText(
  value: CellValue,
  format: string,
  { decimalSeparator = '.', date1904 = false },
): string {
  if (typeof value === 'number') {
    // A format of zeros is how a workbook shows the code 00123.
    return /^00+$/.test(format) && Number.isInteger(value) && value >= 0
      ? String(value).padStart(format.length, '0')
      : numberText(value).replace('.', decimalSeparator);
  }
  if (!(value instanceof Date)) {
    return String(value ?? '').replace(/\r\n?/g, '\n');
  }
  if (Number.isNaN(value.getTime())) {
    return '#NUM!';
  }
  const elapsed = value.getTime() - (date1904 ? ZERO_1904 : ZERO_1900);
  const showsDay = /[dy]/i.test(format.replace(/"[^"]*"|\[[^\]]*\]|\\./g, ''));
  if (/\[[hms]+\]/i.test(format) || (!showsDay && elapsed < DAY)) {
    // The 1900 system counts a 29 February that never was.
    const leap = !date1904 && elapsed >= 60 * DAY ? DAY : 0;
    return durationText(elapsed + leap);
  }
  return value
    .toISOString()
    .replace(/(T00:00:00)?\.000Z$|Z$/, '')
    .replace('T', ' ');
}

function numberText(value: number): string {
  if (Number.isInteger(value)) {
    // Beyond 2^53 the last digits are not known, which a double admits.
    return Number.isSafeInteger(value) ? String(value) : value.toExponential();
  }
  // Excel keeps 15 digits. The rest is the noise of binary arithmetic.
  return String(Number(value.toPrecision(15)));
}

function durationText(ms: number): string {
  const size = Math.abs(ms);
  const hours = String(Math.floor(size / 3_600_000)).padStart(2, '0');
  const rest = new Date(size).toISOString().slice(13, -1).replace('.000', '');
  return `${ms < 0 ? '-' : ''}${hours}${rest}`;
}
