import type {
  Schedule,
  SettingsBody,
} from 'backstage-plugin-data-refresh-common';
import { CliError } from '../CliError';

export interface ScheduleFlags {
  on?: true;
  off?: true;
  daily?: true;
  weekly?: string[];
  times?: string[];
  every?: string;
  cron?: string;
  timezone?: string;
  notify?: string[];
}

type Fields = Partial<
  Record<'times' | 'days' | 'except', string[]> &
    Record<'every' | 'cron' | 'timezone', string>
>;

function toSchedule(
  flags: ScheduleFlags,
  current: Schedule | null,
): Fields | undefined {
  const { daily, weekly, times, every, cron, timezone } = flags;
  const old: Fields =
    current && current !== 'manual' && !('after' in current) ? current : {};
  const local = { timezone: timezone ?? old.timezone, except: old.except };
  if (every !== undefined || cron !== undefined) {
    return { every, cron, ...local };
  }
  if (daily || weekly || times) {
    if (!times && !old.times) {
      throw new CliError('Say when with --times, such as --times 06:30.');
    }
    return {
      times: times ?? old.times,
      days: daily ? undefined : (weekly ?? old.days),
      ...local,
    };
  }
  if (timezone === undefined) {
    return undefined;
  }
  if (!old.times && !old.cron) {
    throw new CliError(
      'This schedule has no time of day. Give --times or --cron with --timezone.',
    );
  }
  return { ...old, timezone };
}

/** The overrides that the flags ask for. What they leave out stays as it is. */
export function scheduleChanges(
  flags: ScheduleFlags,
  current: Schedule | null,
): SettingsBody {
  const body = {
    schedule: toSchedule(flags, current),
    state: (flags.on && 'active') ?? (flags.off && 'paused'),
    alerts: flags.notify && { to: flags.notify },
  };
  if (!Object.values(body).some(Boolean)) {
    throw new CliError(
      'Say what to change, such as --off, or --daily --times 06:30.',
    );
  }
  return body;
}
