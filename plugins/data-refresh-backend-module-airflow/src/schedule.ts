import { z } from 'zod';

const PRESETS = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
  ['@quarterly', '0 0 1 */3 *'],
  ['@yearly', '0 0 1 1 *'],
]);

/** The last minute, hour, day of the month, month and day of the week. */
const FIELD_ENDS = [59, 23, 31, 12, 6];

export const dagSchema = z.object({
  is_paused: z.boolean().nullable(),
  has_import_errors: z.boolean().nullish(),
  // Airflow 2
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
  is_stale: z.boolean().nullish(),
  timetable_summary: z.string().nullish(),
});

type Dag = z.infer<typeof dagSchema>;

/** Airflow 2 wraps the name, as in `Timezone('UTC')`. A fixed offset has no name. */
export const timezoneSchema = z
  .object({ timezone: z.string().nullish() })
  .transform(
    ({ timezone }) =>
      /^(?:Timezone\(')?([a-z][\w/+-]*)(?:'\))?$/i.exec(timezone ?? 'UTC')?.[1],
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

export function cronOf(dag: Dag): string | undefined {
  const text = (
    dag.schedule_interval?.value ??
    dag.timetable_summary ??
    ''
  ).trim();
  if (!/^[\d*][\d*,/-]*(\s+[\w*?#,/-]+){4}$/.test(text)) {
    return PRESETS.get(text);
  }
  // Airflow takes `5/15` for `5-59/15`.
  return text
    .split(/\s+/)
    .map((field, index) =>
      field.replace(/(?<=^|,)(\d+)\//g, `$1-${FIELD_ENDS[index]}/`),
    )
    .join(' ');
}

/** Airflow 3 gives only Python's text for an interval, such as `1 day, 0:30:00`. */
export function intervalOf({
  schedule_interval: interval,
  timetable_summary: summary,
}: Dag): string | undefined {
  const [, days = 0, hours = 0, minutes = 0, seconds = 0] =
    interval?.__type === 'TimeDelta'
      ? [undefined, interval.days, 0, 0, interval.seconds]
      : (/^(?:(\d+) days?, )?(\d+):(\d\d):(\d\d)$/.exec(summary ?? '') ?? []);
  const total =
    ((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 +
    Number(seconds);
  if (!total) {
    return undefined;
  }
  return total % 60 ? `${total}s` : `${total / 60}m`;
}
