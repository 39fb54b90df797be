import {
  WEEKDAYS,
  cronPatterns,
  durationToMillis,
  followsUpstream,
  type Schedule,
  type Weekday,
} from 'backstage-plugin-data-refresh-common/internal';
import cronstrue from 'cronstrue/i18n';
import type { Translate } from '../translation';
import { DAY, HOUR, MINUTE, lengthParts } from './time';

const A_MONDAY = Date.UTC(2024, 0, 1);

const SINGLE_UNITS = new Map<number, 'minute' | 'hour' | 'day' | 'week'>([
  [MINUTE, 'minute'],
  [HOUR, 'hour'],
  [DAY, 'day'],
  [7 * DAY, 'week'],
]);

/** A day's short name: `Tue`. */
export function formatWeekday(day: Weekday, t: Translate): string {
  return new Date(A_MONDAY + WEEKDAYS.indexOf(day) * DAY).toLocaleDateString(
    t('locale'),
    { weekday: 'short', timeZone: 'UTC' },
  );
}

function describeInterval(every: string, t: Translate): string {
  const millis = durationToMillis(every);
  const unit = SINGLE_UNITS.get(millis);
  return unit
    ? t(`schedule.each.${unit}`)
    : t('schedule.every', { length: lengthParts(millis, 'long', t).join(' ') });
}

function describeTimes(
  clockTimes: string[],
  chosenDays: readonly Weekday[],
  t: Translate,
): string {
  const times = clockTimes.join(', ');
  const days = WEEKDAYS.filter(day => chosenDays.includes(day));
  if (days.length === WEEKDAYS.length) {
    return t('schedule.daily', { times });
  }
  if (days.join() === WEEKDAYS.slice(0, 5).join()) {
    return t('schedule.weekdays', { times });
  }
  const names = days.map(day => formatWeekday(day, t));
  return t('schedule.days', { days: names.join(', '), times });
}

function describeCron(cron: string, t: Translate): string {
  try {
    return cronstrue.toString(cron, {
      locale: t('locale').replace('-', '_'),
      use24HourTimeFormat: true,
    });
  } catch {
    // The backend's parser knows a few forms that this one does not.
    return cron;
  }
}

/** A schedule in words, and a note of its time zone and the dates left out. */
export function describeSchedule(
  schedule: Schedule,
  t: Translate,
): { words: string; note: string } {
  if (schedule === 'manual') {
    return { words: t('schedule.manual'), note: '' };
  }
  if (followsUpstream(schedule)) {
    return { words: t('schedule.afterUpstream'), note: '' };
  }
  const count = schedule.except?.length ?? 0;
  // In these names the sign is the opposite of the usual one.
  const zone = schedule.timezone
    ?.replace('Etc/GMT+', 'UTC−')
    .replace('Etc/GMT-', 'UTC+');
  const note = [zone, count > 0 && t('schedule.except', { count })]
    .filter(Boolean)
    .join(', ');

  if ('every' in schedule) {
    return { words: describeInterval(schedule.every, t), note };
  }
  const words =
    'cron' in schedule
      ? cronPatterns(schedule.cron)
          .map(each => describeCron(each, t))
          .join('; ')
      : describeTimes(schedule.times, schedule.days ?? WEEKDAYS, t);
  return { words, note };
}

/** Those words and that note, on one line. */
export function describeScheduleInline(
  schedule: Schedule,
  t: Translate,
): string {
  const { words, note } = describeSchedule(schedule, t);
  return [words, note].filter(Boolean).join(', ');
}
