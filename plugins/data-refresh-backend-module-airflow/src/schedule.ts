import {
  toolTimeSchema,
  toolTimezone,
  type ToolSchedule,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

const PRESETS = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
  ['@quarterly', '0 0 1 */3 *'],
  ['@yearly', '0 0 1 1 *'],
]);

export const dagSchema = z.object({
  is_paused: z.boolean().nullable(),
  has_import_errors: z.boolean().nullish(),
  next_dagrun_data_interval_end: toolTimeSchema,
  // Airflow 2
  next_dagrun_create_after: toolTimeSchema,
  is_active: z.boolean().nullish(),
  schedule_interval: z
    .object({
      __type: z.string(),
      value: z.string().nullish(),
      days: z.number().optional(),
      seconds: z.number().optional(),
    })
    .nullish(),
  // Airflow 3
  next_dagrun_run_after: toolTimeSchema,
  is_stale: z.boolean().nullish(),
  timetable_summary: z.string().nullish(),
});

type Dag = z.infer<typeof dagSchema>;

/** Airflow 2 wraps the name, as in `Timezone('UTC')`. A fixed offset has no name. */
export const timezoneSchema = z
  .object({ timezone: z.string().nullish() })
  .transform(({ timezone }) =>
    toolTimezone(timezone?.replace(/^Timezone\('(.*)'\)$/, '$1') ?? 'UTC'),
  );

/** The scheduler starts no run of a DAG that is paused, gone from its file, or does not import. */
export function isSwitchedOff(dag: Dag): boolean {
  return Boolean(
    dag.is_paused ||
    dag.is_active === false ||
    dag.is_stale ||
    dag.has_import_errors,
  );
}

/** A DAG that runs on assets and by the clock is held to the clock. */
function summaryOf(dag: Dag): string {
  return (dag.schedule_interval?.value ?? dag.timetable_summary ?? '')
    .trim()
    .replace(/^(Asset|Dataset) or /, '');
}

export function cronOf(dag: Dag): string | undefined {
  const text = summaryOf(dag);
  if (!/^[\d*][\d*,/-]*(\s+[\w*?#,/-]+){4}$/.test(text)) {
    return PRESETS.get(text);
  }
  const [minute, hour, day, month, weekday] = text.split(/\s+/);
  // Unlike a crontab, Airflow lets either day field match even if one begins with a star.
  return [day, weekday].some(field => /^[*?]$/.test(field))
    ? [minute, hour, day, month, weekday].join(' ')
    : [
        minute,
        hour,
        day.replace(/^\*/, '1-31'),
        month,
        weekday.replace(/^\*/, '0-6'),
      ].join(' ');
}

/** Airflow 3 gives only Python's text for an interval, such as `1 day, 0:30:00`. */
function intervalOf(dag: Dag): string | undefined {
  const interval = dag.schedule_interval;
  const [, days = 0, hours = 0, minutes = 0, seconds = 0] =
    interval?.__type === 'TimeDelta'
      ? [undefined, interval.days, 0, 0, interval.seconds]
      : (/^(?:(\d+) days?, )?(\d+):(\d\d):(\d\d)$/.exec(summaryOf(dag)) ?? []);
  const total =
    ((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 +
    Number(seconds);
  if (!total) {
    return undefined;
  }
  return total % 60 ? `${total}s` : `${total / 60}m`;
}

function scheduleOf(
  dag: Dag,
  timezone: string | undefined,
): Omit<ToolSchedule, 'switchedOff'> {
  const cron = cronOf(dag);
  // The first two are empty while a DAG has as many open runs as it may.
  const nextRunAt =
    dag.next_dagrun_run_after ??
    dag.next_dagrun_create_after ??
    dag.next_dagrun_data_interval_end;
  if (cron && (timezone || nextRunAt)) {
    return { schedule: { cron, timezone: timezone ?? 'UTC' }, nextRunAt };
  }
  const every = intervalOf(dag);
  if (every) {
    return { schedule: { every } };
  }
  const summary = summaryOf(dag);
  if (summary === 'Asset' || summary === 'Dataset') {
    return { schedule: { after: 'upstream' } };
  }
  const isManual =
    ['', 'None', '@once'].includes(summary) &&
    dag.schedule_interval?.__type !== 'RelativeDelta';
  return isManual ? {} : { unreadable: true };
}

/** `timezone` is only a guess: Airflow 3 gives the server's zone, and a timetable may have its own. */
export function toToolSchedule(dag: Dag, timezone?: string): ToolSchedule {
  return { ...scheduleOf(dag, timezone), switchedOff: isSwitchedOff(dag) };
}
