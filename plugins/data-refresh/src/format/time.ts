import type { Translate } from '../translation';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS = [
  { unit: 'week', size: 7 * DAY },
  { unit: 'day', size: DAY },
  { unit: 'hour', size: HOUR },
  { unit: 'minute', size: MINUTE },
  { unit: 'second', size: SECOND },
  { unit: 'millisecond', size: 1 },
];

/** A length of time in whole units, largest first, such as `['1h', '30m']`. */
export function lengthParts(
  millis: number,
  unitDisplay: 'narrow' | 'long',
  t: Translate,
): string[] {
  return UNITS.flatMap(({ unit, size }, index) => {
    const amount = Math.floor(
      (millis % (UNITS[index - 1]?.size ?? Infinity)) / size,
    );
    return amount > 0
      ? amount.toLocaleString(t('locale'), { style: 'unit', unit, unitDisplay })
      : [];
  });
}

/** How far an instant is from `now`, in one short unit: `7m ago`, `in 9m`. */
export function formatAge(at: string, now: number, t: Translate): string {
  const ahead = Date.parse(at) - now;
  if (Math.abs(ahead) < MINUTE) {
    return t('age.justNow');
  }
  const [length] = lengthParts(Math.abs(ahead), 'narrow', t);
  return t(ahead > 0 ? 'age.future' : 'age.past', { length });
}

/** Like {@link formatAge}, for something that has yet to happen. */
export function formatWait(at: string, now: number, t: Translate): string {
  return Math.abs(Date.parse(at) - now) < MINUTE
    ? t('age.shortly')
    : formatAge(at, now, t);
}

/** How long something took: `340ms`, `4.2s`, `3m 5s`. */
export function formatElapsed(millis: number, t: Translate): string {
  if (millis >= MINUTE) {
    const wholeSeconds = millis - (millis % SECOND);
    return lengthParts(wholeSeconds, 'narrow', t).slice(0, 2).join(' ');
  }
  const [amount, unit] =
    millis < SECOND
      ? [Math.max(0, millis), 'millisecond']
      : [Math.floor(millis / 100) / 10, 'second'];
  return amount.toLocaleString(t('locale'), {
    style: 'unit',
    unit,
    unitDisplay: 'narrow',
  });
}

/** An instant in the reader's own date format and time zone. */
export function formatTimestamp(at: string): string {
  return new Date(at).toLocaleString(undefined, {
    dateStyle: 'medium',
    timeStyle: 'long',
  });
}

/** Like {@link formatTimestamp}, for a time whose seconds do not matter. */
export function formatToMinute(at: string): string {
  return new Date(at).toLocaleString(undefined, {
    year: 'numeric',
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
    timeZoneName: 'short',
  });
}

/** An allowance of time, which is never counted in days: `45m`, `100h`. */
export function formatHours(millis: number, t: Translate): string {
  const [size, unit] = millis < HOUR ? [MINUTE, 'minute'] : [HOUR, 'hour'];
  return (millis / size).toLocaleString(t('locale'), {
    style: 'unit',
    unit,
    unitDisplay: 'narrow',
    maximumFractionDigits: 1,
  });
}
