/** Reads a `Retry-After` header, which holds either seconds or a date. */
export function retryAfterMs(header: string | null): number | undefined {
  if (/^\d{1,9}$/.test(header ?? '')) {
    return Number(header) * 1000;
  }
  const date = header?.endsWith(' GMT') ? Date.parse(header) : NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - Date.now());
}
