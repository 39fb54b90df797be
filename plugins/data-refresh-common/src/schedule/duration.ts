import { Duration } from 'luxon';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

// A capital M alone is left out: it means months as often as minutes.
const UNITS: [RegExp, number][] = [
  [/^(ms|milliseconds?)$/i, 1],
  [/^(s|secs?|seconds?)$/i, SECOND],
  [/^m$/, MINUTE],
  [/^(mins?|minutes?)$/i, MINUTE],
  [/^(h|hrs?|hours?)$/i, HOUR],
  [/^(d|days?)$/i, DAY],
  [/^(w|weeks?)$/i, 7 * DAY],
];

const TERM = /(\d+(?:\.\d+)?)\s*([a-z]+)[\s,]*(?:and\s+)?/giy;

/** A length of time as people write it: `15m`, `15 minutes`, `PT15M` or `{minutes: 15}`. */
export type DurationInput = string | Record<string, number>;

function termsOf(input: DurationInput): [string, number][] {
  if (typeof input !== 'string') {
    return Object.entries(input);
  }
  const text = input.trim();
  if (/^p/i.test(text)) {
    return Object.entries(Duration.fromISO(text.toUpperCase()).toObject());
  }
  const terms = [...text.matchAll(TERM)];
  return terms.map(([term]) => term).join('') === text
    ? terms.map(([, amount, unit]) => [unit, Number(amount)])
    : [];
}

/** The milliseconds in a duration, or NaN if it is not one. */
export function durationToMillis(input: DurationInput): number {
  const lengths = termsOf(input).map(([unit, amount]) => {
    const length = UNITS.find(([names]) => names.test(unit))?.[1];
    return length && amount >= 0 ? length * amount : NaN;
  });
  return lengths.length ? Math.round(lengths.reduce((a, b) => a + b)) : NaN;
}

/** The canonical spelling of a duration, such as `1h30m`. */
export function formatDuration(millis: number): string {
  const exact = Duration.fromMillis(millis);
  // People write 25h, and not 1d1h.
  const inDays = millis % DAY === 0 || millis >= 3 * DAY;
  const { days, hours, minutes, seconds, milliseconds } = exact.shiftTo(
    ...(inDays ? (['days'] as const) : []),
    'hours',
    'minutes',
    'seconds',
    'milliseconds',
  );
  const terms = { d: days, h: hours, m: minutes, s: seconds, ms: milliseconds };
  return (
    Object.entries(terms)
      .filter(([, amount]) => amount > 0)
      .map(([unit, amount]) => `${amount}${unit}`)
      .join('') || '0s'
  );
}
