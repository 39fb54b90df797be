import { assertError } from '@backstage/errors';
import { DateTime } from 'luxon';
import { z } from 'zod';
import {
  cronPatterns,
  WEEKDAYS,
  type Schedule,
  type Weekday,
} from '../schedule/Schedule';
import { nextSlot } from '../schedule/slots';
import { durationSchema } from './durationSchema';
import { quote, unknownName } from './suggest';
import { timezoneSchema } from './timezoneSchema';
import { mapping, oneOf, refuse, wordsOf } from './typed';

const FORMS =
  "Write manual, {every: 15m}, {times: ['06:00']}, {cron: '0 6 * * *'} or {after: upstream}.";

const DAY_NAMES = [
  'monday',
  'tuesday',
  'wednesday',
  'thursday',
  'friday',
  'saturday',
  'sunday',
];

function readDays(word: string, context: z.RefinementCtx): Weekday[] {
  const name = word.toLowerCase();
  if (/^week(day|end)s?$/.test(name)) {
    return name.includes('day') ? WEEKDAYS.slice(0, 5) : WEEKDAYS.slice(5);
  }
  const ends = name
    .split(/\s*[-–]\s*/)
    .map(end => DAY_NAMES.findIndex(day => end[1] && day.startsWith(end)));
  if (ends.length > 2 || ends.includes(-1)) {
    const known = word.length > 4 ? DAY_NAMES : WEEKDAYS;
    return refuse(context, unknownName('day', word, known));
  }
  const [first, last = first] = ends;
  return [...WEEKDAYS, ...WEEKDAYS].slice(
    first,
    (last < first ? last + 7 : last) + 1,
  );
}

const TIME_HINT = "Expected a time of day, such as '06:30'.";

function readTime(word: string, context: z.RefinementCtx): string {
  const [, hour, minute, half] =
    /^(\d\d?)(?::([0-5]\d)(?::00)?)?\s*([ap]m)?$/.exec(word.toLowerCase()) ??
    [];
  const hours = Number(hour);
  const valid = half ? hours >= 1 && hours <= 12 : minute && hours < 24;
  if (!valid) {
    return refuse(context, `${TIME_HINT} Found ${quote(word)}.`);
  }
  const of24 = half ? (hours % 12) + (half === 'pm' ? 12 : 0) : hours;
  return `${String(of24).padStart(2, '0')}:${minute ?? '00'}`;
}

function readDate(word: string, context: z.RefinementCtx): string {
  const date = DateTime.fromFormat(word, 'yyyy-M-d', { zone: 'utc' });
  return (
    date.toISODate() ??
    refuse(context, `Expected a date such as 2027-12-25. Found ${quote(word)}.`)
  );
}

const MAX_PATTERNS = 60;

const NICKNAMES = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
]);

function readPattern(text: string, context: z.RefinementCtx): string {
  const written = text.trim();
  const fields = (NICKNAMES.get(written.toLowerCase()) ?? written).split(/\s+/);
  if (fields.length !== 5 || text.includes(':')) {
    return refuse(
      context,
      written.startsWith('@')
        ? `Expected five fields, or one of ${[...NICKNAMES.keys()].join(', ')}. Found ${quote(written)}.`
        : 'Expected five fields: minute, hour, day of month, month, day of week.',
    );
  }
  const cron = fields.join(' ');
  let first: number;
  try {
    first = nextSlot({ cron, timezone: 'UTC' }, 0);
  } catch (error) {
    assertError(error);
    return refuse(context, error.message.replace(/^CronPattern: /, ''));
  }
  return first === Infinity
    ? refuse(context, `${quote(cron)} never fires: no such date exists.`)
    : cron;
}

function readCron(text: string, context: z.RefinementCtx): string {
  const patterns = cronPatterns(text);
  return patterns.length > MAX_PATTERNS
    ? refuse(context, `Expected ${MAX_PATTERNS} expressions at most.`)
    : patterns.map(each => readPattern(each, context)).join('; ');
}

const fieldsSchema = mapping({
  every: durationSchema('10s').optional(),
  times: wordsOf(readTime, TIME_HINT).optional(),
  days: wordsOf(readDays, 'Expected a day, such as mon.').optional(),
  cron: z.string().transform(readCron).optional(),
  after: oneOf('value', ['upstream']).optional(),
  timezone: timezoneSchema.optional(),
  except: wordsOf(readDate, 'Expected a date such as 2027-12-25.').optional(),
});

function toSchedule(
  fields: z.output<typeof fieldsSchema>,
  defaultTimezone: string,
  context: z.RefinementCtx,
): Schedule {
  const {
    every,
    times,
    days,
    cron,
    after,
    timezone = defaultTimezone,
  } = fields;
  const local = {
    timezone,
    ...(fields.except?.length ? { except: fields.except } : {}),
  };
  if (context.issues.length) {
    // A misspelt key has been reported, and the rest would only follow from it.
    return z.NEVER;
  }
  if (days && !times) {
    return refuse(context, 'Days need times to go with them.', ['days']);
  }
  if ([every, times, cron, after].filter(Boolean).length !== 1) {
    return refuse(
      context,
      `Expected one of every, times, cron and after. ${FORMS}`,
    );
  }
  if (after) {
    return 'except' in local
      ? refuse(
          context,
          'A schedule after upstream has no dates to leave out.',
          ['except'],
        )
      : { after };
  }
  if (every) {
    return 'except' in local ? { every, ...local } : { every };
  }
  if (cron) {
    return { cron, ...local };
  }
  if (!times?.length || days?.length === 0) {
    return refuse(context, 'An empty list never fires.', [
      times?.length ? 'days' : 'times',
    ]);
  }
  const weekly = WEEKDAYS.filter(day => days?.includes(day) ?? true);
  return { times, ...(weekly.length < 7 ? { days: weekly } : {}), ...local };
}

/** A schedule as people write it. */
export function scheduleInputSchema(
  defaultTimezone: string,
): z.ZodType<Schedule> {
  return z.union([
    fieldsSchema.transform((fields, context) =>
      toSchedule(fields, defaultTimezone, context),
    ),
    z
      .string({ error: FORMS })
      .transform((text, context) =>
        text.trim().toLowerCase() === 'manual'
          ? ('manual' as const)
          : refuse(context, `${quote(text)} is not a schedule. ${FORMS}`),
      ),
  ]);
}
