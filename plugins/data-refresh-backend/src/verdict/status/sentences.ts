import {
  followsUpstream,
  type Failure,
} from 'backstage-plugin-data-refresh-common/internal';
import { activeWatch } from './deadlines';
import type { CatalogError } from '../dashboards/DashboardRecord';
import type { Status, WorstParts } from './Status';

/** How many parts a sentence names. */
export const NAMED_PARTS = 3;

export const SWITCHED_OFF = 'Its tool has switched its schedule off.';

export const EXPLAINED =
  'The cause is a failure in the dbt results that it posted, which has its own alert.';

export const NEVER_ENDED = 'The refresh began, and its end was never reported.';

/** Why a tool's own schedule cannot say whether the data is late, if it cannot. */
export function scheduleProblem(status: Status): string | undefined {
  const watch = activeWatch(status);
  if (!watch?.followsTool) {
    return undefined;
  }
  if (watch.toolScheduleUnreadable) {
    return 'Its tool has a schedule that cannot be read here. Declare a schedule, so that a late refresh is noticed.';
  }
  return followsUpstream(status.schedule) && !watch.hasUpstream
    ? 'Its tool starts it when other data changes. Name that upstream in spec.dependsOn, or declare a schedule, so that a late refresh is noticed.'
    : undefined;
}

/** Why a watched dashboard's tool is owing an answer. */
export function silenceOf({ watch }: Status): string {
  return watch?.silence
    ? `Its tool has not answered for 15 minutes. ${watch.silence.reason}`
    : 'The portal is at least 15 minutes late in asking its tool.';
}

export function describeCatalogError(
  { entityRef, message }: CatalogError,
  { withMessage }: { withMessage: boolean },
): string {
  const what = `The catalog cannot process ${entityRef}, so it ignores edits and keeps the last version that it could read.`;
  return withMessage ? `${what} ${message}` : what;
}

/** Such as `"orders", "users", "sales" and 3 more`. */
export function listNames(
  names: string[],
  count = names.length,
  most = NAMED_PARTS,
): string {
  const named = names.slice(0, most).map(name => `"${name}"`);
  const more = count - named.length;
  return new Intl.ListFormat('en-GB').format(
    more > 0 ? [...named, `${more} more`] : named,
  );
}

export function describeParts({ state, names, count }: WorstParts): string {
  const list = listNames(names, count);
  return {
    failed: `${list} failed in the tool that runs the refresh.`,
    skipped: `A run failed before it had built ${list}.`,
    late: `The latest runs left out ${list}.`,
  }[state];
}

/** Why a dashboard is failing. Its last failed run knows only of the parts that failed in it. */
export function whyFailing(
  { worstParts, failureExplained }: Status,
  failure: Failure,
): string {
  const reason =
    failure.class === 'external' && worstParts && worstParts.state !== 'late'
      ? describeParts(worstParts)
      : failure.reason;
  return failureExplained ? `${reason} ${EXPLAINED}` : reason;
}
