import type { CsvValueType } from 'backstage-plugin-data-refresh-node/driver';

/** A value is a `number` only if sent in binary, and exact as a double. */
export type Value = string | number | Buffer | null;

/** Writes a value as the driver contract asks. */
export function toCell(value: Value, type: CsvValueType): string {
  if (value === null) {
    return '';
  }
  switch (type) {
    case 'blob':
      return `\\x${(value as Buffer).toString('hex')}`;
    case 'text':
    case 'json':
      return `"${String(value).replaceAll('"', '""')}"`;
    case 'timestamp':
      return String(value).replace(' ', 'T');
    case 'timestamptz':
      return toInstant(String(value));
    default:
      return String(value);
  }
}

function toInstant(epochSeconds: string): string {
  // A TIMESTAMP starts after the epoch, which stands for the zero date.
  if (Number(epochSeconds) === 0) {
    return '0000-00-00T00:00:00Z';
  }
  const [seconds, micros] = epochSeconds.split('.');
  const fraction = `.${micros}`.replace(/\.?0*$/, '');
  return new Date(Number(seconds) * 1000)
    .toISOString()
    .replace('.000', fraction);
}
