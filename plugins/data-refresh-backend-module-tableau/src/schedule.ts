import {
  toolTimeSchema,
  type ToolSchedule,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { listOf, numeralSchema, subjectId, subjectSchema } from './replies';

const DAY_MINUTES = 24 * 60;
const FREQUENCIES = ['Hourly', 'Daily', 'Weekly', 'Monthly'];
/** A week of the month, as a cron expression writes it after a weekday. */
const WEEKS = new Map([
  ['First', '#1'],
  ['Second', '#2'],
  ['Third', '#3'],
  ['Fourth', '#4'],
  ['Fifth', '#5'],
  ['Last', '#L'],
]);
/** Tableau suspends a task that has failed so many times in a row. */
const SUSPENDED_AFTER = 5;

const intervalSchema = z.object({
  hours: numeralSchema.optional(),
  minutes: numeralSchema.optional(),
  weekDay: z.string().optional(),
  monthDay: numeralSchema.optional(),
});

export const scheduleSchema = z.object({
  id: z.string().optional(),
  state: z.string().default('Active'),
  frequency: z.string().default(''),
  nextRunAt: toolTimeSchema,
  frequencyDetails: z
    .object({
      start: z.string().optional(),
      end: z.string().optional(),
      intervals: z.object({ interval: listOf(intervalSchema) }).optional(),
    })
    .optional(),
});

const taskSchema = z.object({
  consecutiveFailedCount: numeralSchema.optional(),
  schedule: scheduleSchema,
});

// A task is read only once it is known to be the target's, so that another's cannot spoil it.
const listedTaskSchema = z.object({
  extractRefresh: subjectSchema.loose().optional(),
});

export type Task = z.infer<typeof taskSchema>;
type Schedule = Task['schedule'];
type Interval = z.infer<typeof intervalSchema>;

/** Reads the site's list of tasks as the scheduled ones of one data source or workbook. */
export function tasksOf(id: string): z.ZodType<Task[]> {
  return z
    .object({ tasks: z.object({ task: listOf(listedTaskSchema) }) })
    .transform(({ tasks }): unknown =>
      tasks.task.flatMap(({ extractRefresh: task }) =>
        subjectId(task) === id && task?.schedule ? [task] : [],
      ),
    )
    .pipe(z.array(taskSchema));
}

/** Its times are in a zone that Tableau does not give, and that the next run shows. */
interface Slots {
  every?: string;
  times?: string[];
  days?: string[];
  cron?: string;
}

function minutesOf(time: string): number {
  const [hour, minute] = time.split(':').map(Number);
  return hour * 60 + minute;
}

function clockTime(minutes: number): string {
  return new Date(minutes * 60_000).toISOString().slice(11, 16);
}

function monthly(start: number, intervals: Interval[]): Slots | undefined {
  const days = [];
  const weekdays = [];
  for (const { monthDay = '', weekDay } of intervals) {
    if (weekDay && WEEKS.has(monthDay)) {
      weekdays.push(weekDay.slice(0, 3) + WEEKS.get(monthDay));
    } else if (/^(\d+|LastDay)$/.test(monthDay)) {
      days.push(monthDay.replace('LastDay', 'L'));
    } else {
      return undefined;
    }
  }
  const time = `${start % 60} ${Math.floor(start / 60)}`;
  return intervals.length > 0
    ? { cron: `${time} ${days.join() || '*'} * ${weekdays.join() || '*'}` }
    : undefined;
}

function toSlots({
  frequency,
  nextRunAt,
  frequencyDetails,
}: Schedule): Slots | undefined {
  const { start = '', end = start } = frequencyDetails ?? {};
  const intervals = frequencyDetails?.intervals?.interval ?? [];
  const weekdays = intervals.flatMap(({ weekDay }) => weekDay ?? []);
  const days = weekdays.length % 7 === 0 ? undefined : weekdays;
  const step = intervals.reduce(
    (sum, { hours = 0, minutes = 0 }) =>
      sum + Number(hours) * 60 + Number(minutes),
    0,
  );
  const repeats = step > 0 && step < DAY_MINUTES;
  if (repeats && !days && start === end) {
    return { every: `${step}m` };
  }
  if (nextRunAt === undefined) {
    return undefined;
  }
  const first = minutesOf(start);
  if (Number.isNaN(first)) {
    const once = frequency === 'Daily' && intervals.length === 0;
    return once ? { times: [clockTime(nextRunAt / 60_000)] } : undefined;
  }
  if (frequency === 'Monthly') {
    return monthly(first, intervals);
  }
  if (!repeats) {
    const isKnown =
      frequency === 'Daily' || (frequency === 'Weekly' && weekdays.length > 0);
    return isKnown ? { times: [clockTime(first)], days } : undefined;
  }
  // Tableau does not say whether a run starts at `end`, so none is expected then.
  const length = (minutesOf(end) - first + DAY_MINUTES) % DAY_MINUTES;
  const minutes = Array.from(
    { length: Math.ceil((length || DAY_MINUTES) / step) },
    (_, index) => first + index * step,
  );
  // Nor does it say to which weekday a run after midnight belongs.
  return days && minutes.some(each => each >= DAY_MINUTES)
    ? undefined
    : { times: minutes.map(clockTime), days };
}

/** How far the zone of a schedule with one time is from UTC, give or take a day. */
function offsetOf({ nextRunAt }: Schedule, { times }: Slots): number {
  return times?.length === 1
    ? (nextRunAt! / 60_000 - minutesOf(times[0])) % DAY_MINUTES
    : NaN;
}

function union(lists: (string[] | undefined)[]): string[] {
  return [...new Set(lists.flatMap(list => list ?? []))];
}

/** The most frequent schedule counts, joined by those that differ only in their time or their days. */
function join(schedules: Schedule[]): Omit<ToolSchedule, 'switchedOff'> {
  const [main, ...others] = schedules
    .map(schedule => ({ schedule, slots: toSlots(schedule) }))
    .sort(
      (a, b) =>
        FREQUENCIES.indexOf(a.schedule.frequency) -
          FREQUENCIES.indexOf(b.schedule.frequency) ||
        (b.slots?.days?.length ?? 7) - (a.slots?.days?.length ?? 7),
    );
  if (!main.slots || main.slots.every) {
    return main.slots ? { schedule: main.slots } : { unreadable: true };
  }
  const offset = offsetOf(main.schedule, main.slots);
  const alike = (key: 'times' | 'days'): typeof others =>
    others.filter(
      ({ schedule, slots }) =>
        slots &&
        offsetOf(schedule, slots) === offset &&
        String(slots[key]) === String(main.slots![key]),
    );
  const joined = [
    main,
    ...(alike('days').length > 0 ? alike('days') : alike('times')),
  ];
  const { cron, days } = main.slots;
  return {
    schedule: {
      ...(cron
        ? { cron }
        : { times: union(joined.map(({ slots }) => slots!.times)).sort() }),
      ...(days && { days: union(joined.map(({ slots }) => slots!.days)) }),
      timezone: 'UTC',
    },
    nextRunAt: Math.min(...joined.map(({ schedule }) => schedule.nextRunAt!)),
  };
}

export function toToolSchedule(tasks: Task[]): ToolSchedule {
  // Only Tableau Server gives a state, and that is the schedule's and not the task's.
  const switchedOff = tasks.some(
    ({ schedule, consecutiveFailedCount }) =>
      schedule.state.toLowerCase() !== 'active' ||
      Number(consecutiveFailedCount) >= SUSPENDED_AFTER,
  );
  return {
    ...(tasks.length > 0 && join(tasks.map(({ schedule }) => schedule))),
    switchedOff,
  };
}
