import {
  formatDuration,
  type Run,
  type Schedule,
} from 'backstage-plugin-data-refresh-common/internal';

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

function size(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];
  const power = Math.floor(Math.log10(Math.max(bytes, 1)) / 3);
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${units[power]}`;
}

/** What sources reported for a run's queries. Empty if none did. */
export function describeCost({ cost }: Run): string {
  const { bytesScanned, bytesBilled, computeMs } = cost ?? {};
  return [
    bytesScanned !== undefined && `${size(bytesScanned)} scanned`,
    bytesBilled !== undefined && `${size(bytesBilled)} billed`,
    computeMs !== undefined && `${formatDuration(computeMs)} of compute`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function describeRun(run: Run): string {
  const { number, status, stage, rows } = run;
  return [
    `Run ${number} ${status}`,
    status === 'running' && stage,
    rows !== null && counted(rows, 'row'),
    describeCost(run),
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
