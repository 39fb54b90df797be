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
const taskListSchema = z
  .object({ tasks: z.object({ task: listOf(listedTaskSchema) }) })
  .transform(({ tasks }) => tasks.task.map(task => task.extractRefresh));

export type Task = z.infer<typeof taskSchema>;
type Schedule = Task['schedule'];
type Interval = z.infer<typeof intervalSchema>;

/** Reads the site's list of tasks as the scheduled ones of one data source or workbook. */
export function tasksOf(id: string): z.ZodType<Task[]> {
  return taskListSchema
    .transform((tasks): unknown =>
      tasks.filter(task => subjectId(task) === id && task?.schedule),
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

function toPatterns({ cron, times = [], days }: Slots): string[] {
  const weekdays = days?.map(day => day.slice(0, 3)).join() ?? '*';
  const byMinute = Map.groupBy(times.map(minutesOf), each => each % 60);
  return cron
    ? [cron]
    : [...byMinute].map(
        ([minute, all]) =>
          `${minute} ${all.map(each => Math.floor(each / 60))} * * ${weekdays}`,
      );
}

/** All the slots of several tasks, as times and days if those can say it. */
function unite(all: Slots[]): Slots {
  const share = (key: 'times' | 'days'): boolean =>
    all.every(each => !each.cron && String(each[key]) === String(all[0][key]));
  if (!share('times') && !share('days')) {
    return { cron: union(all.map(toPatterns)).join('; ') };
  }
  return {
    times: union(all.map(each => each.times)).sort(),
    days: all.every(each => each.days)
      ? union(all.map(each => each.days))
      : undefined,
  };
}

/** Whether two offsets differ by more than a change of the clocks can explain. */
function isOtherZone(a: number, b: number): boolean {
  const apart = Math.abs(a - b);
  return Math.min(apart, DAY_MINUTES - apart) > 60;
}

/** The most frequent task must be readable. If it repeats all day, the others add nothing. */
function join(schedules: Schedule[]): Omit<ToolSchedule, 'switchedOff'> {
  const tasks = schedules
    .map(schedule => ({ schedule, slots: toSlots(schedule) }))
    .sort(
      (a, b) =>
        FREQUENCIES.indexOf(a.schedule.frequency) -
        FREQUENCIES.indexOf(b.schedule.frequency),
    );
  const interval = tasks.find(({ slots }) => slots?.every);
  if (interval) {
    return { schedule: interval.slots };
  }
  const read = tasks.filter(({ slots }) => slots);
  const offsets = read.map(({ schedule, slots }) => offsetOf(schedule, slots!));
  if (
    !tasks[0].slots ||
    offsets.some(a => offsets.some(b => isOtherZone(a, b)))
  ) {
    return { unreadable: true };
  }
  return {
    schedule: { ...unite(read.map(({ slots }) => slots!)), timezone: 'UTC' },
    nextRunAt: Math.min(...read.map(({ schedule }) => schedule.nextRunAt!)),
  };
}

/** Only Tableau Server gives a state, and that is the schedule's and not the task's. */
function isSwitchedOff({ schedule, consecutiveFailedCount }: Task): boolean {
  return (
    schedule.state.toLowerCase() !== 'active' ||
    Number(consecutiveFailedCount) >= SUSPENDED_AFTER
  );
}

/** Reads the site's list of tasks as the ids of the targets that are switched off. */
export const switchedOffSchema = taskListSchema.transform(
  tasks =>
    new Set(
      tasks
        .filter(task => {
          const { data } = taskSchema.safeParse(task);
          return data && isSwitchedOff(data);
        })
        .map(subjectId),
    ),
);

export function toToolSchedule(tasks: Task[]): ToolSchedule {
  return {
    ...(tasks.length > 0 && join(tasks.map(({ schedule }) => schedule))),
    switchedOff: tasks.some(isSwitchedOff),
  };
}
