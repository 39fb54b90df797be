import {
  parseWithProblems,
  scheduleInputSchema,
  type Schedule,
} from 'backstage-plugin-data-refresh-common/internal';
import type {
  RunReport,
  ToolSchedule,
} from 'backstage-plugin-data-refresh-node';
import { HOUR } from '../../platform/time';
import { EARLY } from '../../verdict/status/deadlines';
import type { Status, Watch } from '../../verdict/status/Status';
import { awaitedSlot } from './pollPace';
import { fitTimezone } from './fitTimezone';

const DEFAULT_INTERVAL = 2 * HOUR;

/** Whether to read a dashboard's schedule from its tool again, given what is new about its runs. */
export function isScheduleDue(
  status: Status,
  runs: RunReport[],
  now: number,
  interval: number = DEFAULT_INTERVAL,
): boolean {
  const watch = status.watch!;
  const readAt = watch.scheduleReadAt ?? -Infinity;
  const overdueAt = (awaitedSlot(status) ?? Infinity) + EARLY;
  return (
    watch.followsTool &&
    (now - readAt >= interval ||
      !!watch.askInFull ||
      watch.toolSwitchedOff ||
      // A tool switches a schedule off after failures.
      runs.some(run => run.status === 'failed') ||
      // A run that does not come may have been moved, or switched off.
      (runs.length === 0 && readAt < overdueAt && overdueAt <= now))
  );
}

/** Undefined if the tool has a schedule that cannot be read. */
function readSchedule(
  { schedule, unreadable, nextRunAt }: ToolSchedule,
  last: Schedule,
  defaultTimezone: string,
  now: number,
): Schedule | undefined {
  if (unreadable) {
    return undefined;
  }
  const { value } = parseWithProblems(
    scheduleInputSchema(defaultTimezone),
    schedule ?? 'manual',
    [],
  );
  const lastZone =
    last !== 'manual' && 'timezone' in last ? last.timezone : undefined;
  // By the tool's clock, a slot that is about to come may be over.
  return value && nextRunAt
    ? fitTimezone(value, { nextRunAt, after: now + EARLY, lastZone })
    : value;
}

/** What a tool's answer about its schedule changes in a dashboard's watch. */
export function scheduleFacts(
  watch: Watch,
  answer: ToolSchedule,
  defaultTimezone: string,
  now: number,
): Partial<Watch> {
  const schedule = readSchedule(
    answer,
    watch.toolSchedule,
    defaultTimezone,
    now,
  );
  return {
    toolSchedule: schedule ?? 'manual',
    toolScheduleUnreadable: schedule === undefined,
    toolSwitchedOff: answer.switchedOff,
    scheduleReadAt: now,
  };
}
