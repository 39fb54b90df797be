const BILLION = BigInt(1e9);

/**
 * Nanoseconds since 1970 as `2027-03-04T10:00:00.5`, in UTC and with no
 * offset.
 *
 * @public
 */
export function epochToIso(nanoseconds: bigint): string {
  const rest = ((nanoseconds % BILLION) + BILLION) % BILLION;
  const date = new Date(Number((nanoseconds - rest) / BILLION) * 1000);
  const fraction = `.${String(rest).padStart(9, '0')}`.replace(/\.?0*$/, '');
  return date.toISOString().slice(0, -'.000Z'.length) + fraction;
}
