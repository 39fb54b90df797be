import {
  toolTimeSchema,
  type ToolSchedule,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { listOf, numeralSchema, subjectId, subjectSchema } from './replies';

const HOUR = 3_600_000;
const DAYS = [
  'Sunday',
  'Monday',
  'Tuesday',
  'Wednesday',
  'Thursday',
  'Friday',
  'Saturday',
];

const intervalSchema = z.object({
  hours: numeralSchema.optional(),
  minutes: numeralSchema.optional(),
  weekDay: z.string().optional(),
});

const scheduleSchema = z.object({
  state: z.string().default('Active'),
  frequency: z.string().optional(),
  nextRunAt: toolTimeSchema,
  frequencyDetails: z
    .object({
      start: z.string().optional(),
      end: z.string().optional(),
      intervals: z.object({ interval: listOf(intervalSchema) }).optional(),
    })
    .optional(),
});

// A schedule is read only once it is known to be the target's, so that another's cannot spoil it.
const taskSchema = z.object({
  extractRefresh: subjectSchema
    .extend({ schedule: z.unknown().optional() })
    .optional(),
});

/** Reads the site's list of tasks as the schedules of one data source or workbook. */
export function schedulesOf(id: string): z.ZodType<Schedule[]> {
  return z
    .object({ tasks: z.object({ task: listOf(taskSchema) }) })
    .transform(({ tasks }): unknown =>
      tasks.task.flatMap(({ extractRefresh: task }) =>
        subjectId(task) === id && task?.schedule ? [task.schedule] : [],
      ),
    )
    .pipe(z.array(scheduleSchema));
}

type Schedule = z.infer<typeof scheduleSchema>;

interface Slots {
  every?: string;
  times?: string[];
  days?: string[];
  timezone?: string;
}

/** `start` and the weekdays are in a zone that is not given, which shows in how far `start` is from the next run. */
function toUtcDays(days: string[], start: string, nextRunAt: number): string[] {
  const ahead = Date.parse(`1970-01-01T${start}Z`) - (nextRunAt % (24 * HOUR));
  // Zones lie between 11 hours behind UTC and 13 ahead, so a larger gap spans midnight.
  const shift = Number(ahead > 13 * HOUR) - Number(ahead <= -11 * HOUR);
  return days.map(day => DAYS[(DAYS.indexOf(day) + shift + 7) % 7]);
}

function toSlots({
  frequency,
  nextRunAt,
  frequencyDetails,
}: Schedule): Slots | undefined {
  const { start, end, intervals } = frequencyDetails ?? {};
  const parts = intervals?.interval ?? [];
  const days = parts.flatMap(({ weekDay }) => weekDay ?? []);
  const everyDay = days.length === 0 || days.length === 7;
  const minutes = parts.reduce(
    (sum, part) =>
      sum + Number(part.hours ?? 0) * 60 + Number(part.minutes ?? 0),
    0,
  );
  if (minutes > 0 && minutes < 24 * 60) {
    // Where it runs only for part of the day or week, the unknown zone hides which part.
    return everyDay && start === end ? { every: `${minutes}m` } : undefined;
  }
  if (
    nextRunAt === undefined ||
    (frequency !== 'Daily' && frequency !== 'Weekly')
  ) {
    return undefined;
  }
  const next = new Date(nextRunAt);
  const daily = { times: [next.toISOString().slice(11, 16)], timezone: 'UTC' };
  if (!everyDay && start) {
    return { ...daily, days: toUtcDays(days, start, nextRunAt) };
  }
  return everyDay && (frequency === 'Daily' || days.length)
    ? daily
    : { ...daily, days: [DAYS[next.getUTCDay()]] };
}

/** Of several schedules, the most frequent form is taken, joined by those on the same days. */
export function toToolSchedule(schedules: Schedule[]): ToolSchedule {
  const switchedOff = schedules.some(
    ({ state }) => state.toLowerCase() !== 'active',
  );
  const all = schedules.flatMap(schedule => toSlots(schedule) ?? []);
  const main =
    all.find(({ every }) => every) ??
    all.find(({ days }) => !days) ??
    all.at(0);
  if (!main?.times) {
    return { schedule: main, switchedOff };
  }
  const times = all
    .filter(({ days }) => String(days) === String(main.days))
    .flatMap(slots => slots.times ?? []);
  return {
    schedule: { ...main, times: [...new Set(times)].sort() },
    switchedOff,
  };
}
