import type { Translate } from '../translation';

const SIZE_UNITS = ['byte', 'kilobyte', 'megabyte', 'gigabyte', 'terabyte'];

/** An exact count: `96,412`. */
export function formatCount(count: number, t: Translate): string {
  return count.toLocaleString(t('locale'));
}

/** A change in a count, always with its sign: `+12`, `-3`, but `0`. */
export function formatChange(change: number, t: Translate): string {
  return change.toLocaleString(t('locale'), { signDisplay: 'exceptZero' });
}

/** The rows that a run has read so far: `+96K`. */
export function formatRowsSoFar(rows: number, t: Translate): string {
  return rows.toLocaleString(t('locale'), {
    notation: 'compact',
    signDisplay: 'always',
  });
}

/** Rows a second: `21.6K/s`. */
export function formatRate(rowsPerSecond: number, t: Translate): string {
  const rows = rowsPerSecond.toLocaleString(t('locale'), {
    notation: 'compact',
    maximumSignificantDigits: 3,
  });
  return t('run.rate', { rows });
}

/** A size in decimal units: `812B`, `1.2MB`. */
export function formatSize(bytes: number, t: Translate): string {
  // Rounding first keeps 999,999 bytes from reading as 1,000kB.
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(
    Math.floor(Math.log10(Math.max(rounded, 1)) / 3),
    SIZE_UNITS.length - 1,
  );
  return (rounded / 1000 ** power).toLocaleString(t('locale'), {
    style: 'unit',
    unit: SIZE_UNITS[power],
    unitDisplay: 'narrow',
    maximumFractionDigits: 1,
  });
}

/** A size as app-config spells its limits, in which 1GB is 1024MB. */
export function formatQuota(bytes: number, t: Translate): string {
  const power = Math.floor(Math.log2(Math.max(bytes, 1)) / 10);
  return formatSize(bytes * (1000 / 1024) ** power, t);
}
