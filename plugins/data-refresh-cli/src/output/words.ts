import type { Run, Schedule } from 'backstage-plugin-data-refresh-common';

/** `up_to_date` as `up to date`. */
export function spaced(code: string): string {
  return code.replaceAll('_', ' ');
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function time(iso: string | null): string | null {
  return iso && `${iso.slice(0, 19).replace('T', ' ')}Z`;
}

/** The shortest text that the command takes for a dashboard. */
export function shortRef(entityRef: string): string {
  return entityRef.replace(/^resource:(default\/)?/, '');
}

export function describeRun({ number, status, stage, rows }: Run): string {
  return [
    `Run ${number} ${status}`,
    status === 'running' && stage,
    rows !== null && counted(rows, 'row'),
  ]
    .filter(Boolean)
    .join(', ');
}

export function describeSchedule(schedule: Schedule): string {
  if (schedule === 'manual') {
    return schedule;
  }
  if ('after' in schedule) {
    return 'after upstream';
  }
  const rest = [
    schedule.timezone ? ` (${schedule.timezone})` : '',
    schedule.except ? `, except ${schedule.except.join(', ')}` : '',
  ].join('');
  if ('times' in schedule) {
    return `${schedule.days?.join(', ') ?? 'daily'} at ${schedule.times.join(', ')}${rest}`;
  }
  return 'cron' in schedule
    ? `cron ${schedule.cron}${rest}`
    : `every ${schedule.every}${rest}`;
}
