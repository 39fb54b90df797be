const MOMENT = /^(.{10})(?:.(.{8})(?:\.(\d{1,6})0*)?([-+]\d\d)?(:\d\d)?)?/;

/** A plain date or timestamp as microseconds since 1970. One without an offset is taken as UTC. */
export function microsOf(cell: string): bigint {
  const [, date, clock, fraction = '', hours, minutes] = MOMENT.exec(cell)!;
  const offset = `${hours ?? '+00'}${minutes ?? ':00'}`;
  const second = Date.parse(`${date}T${clock ?? '00:00:00'}${offset}`);
  return BigInt(second) * 1000n + BigInt(fraction.padEnd(6, '0'));
}

/** A plain integer, or a plain decimal in units of its last digit. */
export function wholeOf(cell: string): bigint {
  return BigInt(cell.replace('.', ''));
}
