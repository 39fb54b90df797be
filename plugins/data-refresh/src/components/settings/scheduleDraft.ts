import {
  WEEKDAYS,
  followsUpstream,
  parseWithProblems,
  scheduleInputSchema,
  type Parsed,
  type Schedule,
  type Weekday,
} from 'backstage-plugin-data-refresh-common/internal';

export type ScheduleKind =
  'interval' | 'daily' | 'weekly' | 'cron' | 'upstream';

/** A schedule being edited. It holds every kind's fields, so that switching loses none. */
export interface ScheduleDraft {
  enabled: boolean;
  kind: ScheduleKind;
  every: string;
  times: string[];
  days: Weekday[];
  cron: string;
  timezone: string;
  except?: string[];
}

function kindOf(schedule: Exclude<Schedule, 'manual'>): ScheduleKind {
  if (followsUpstream(schedule)) {
    return 'upstream';
  }
  if ('times' in schedule) {
    return schedule.days ? 'weekly' : 'daily';
  }
  return 'cron' in schedule ? 'cron' : 'interval';
}

/** A manual schedule is switched off, and switches on to what the catalog says. */
export function draftOf(
  value: Schedule,
  catalog: Schedule,
  timezone: string,
): ScheduleDraft {
  const shown = value === 'manual' ? catalog : value;
  return {
    enabled: value !== 'manual',
    kind: 'interval',
    every: '1h',
    times: ['06:00'],
    days: WEEKDAYS.slice(0, 5),
    cron: '0 6 * * *',
    timezone,
    ...(shown !== 'manual' && { ...shown, kind: kindOf(shown) }),
  };
}

/** The schedule that a draft stands for, or by field what is wrong with it. */
export function scheduleOf(draft: ScheduleDraft): Parsed<Schedule> {
  const { every, times, days, cron, timezone, except } = draft;
  const inputs: Record<ScheduleKind, object> = {
    interval: { every, except },
    daily: { times, except },
    weekly: { times, days, except },
    cron: { cron, except },
    upstream: { after: 'upstream' },
  };
  const input = draft.enabled ? inputs[draft.kind] : 'manual';
  return parseWithProblems(scheduleInputSchema(timezone), input, []);
}
