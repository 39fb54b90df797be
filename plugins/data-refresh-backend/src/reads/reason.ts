import type {
  Failure,
  Problem,
  Verdict,
} from 'backstage-plugin-data-refresh-common';
import type { Status } from '../status/Status';

function ofStale({ missedAt, lastSuccessAt, staleAt }: Status): string {
  if (missedAt === staleAt) {
    return 'A scheduled run was missed, and the next was more than a day away.';
  }
  return lastSuccessAt === null
    ? 'It has never refreshed, and its first run is overdue.'
    : 'The data is older than its schedule allows.';
}

function ofProblems([first, ...others]: Problem[]): string {
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  return `${first.path}: ${first.message}${more}`;
}

/** Why a dashboard has its verdict, in words that anyone who sees it may read. */
export function reasonFor(
  verdict: Verdict,
  facts: { status: Status; problems: Problem[]; failure: Failure | null },
): string {
  switch (verdict) {
    case 'invalid':
      return ofProblems(facts.problems);
    case 'failing':
      return facts.failure?.reason ?? 'Its last run failed.';
    case 'archived':
      return 'It is archived, and no longer refreshes.';
    case 'paused':
      return 'Its schedule is paused, so the data keeps ageing.';
    case 'not_scheduled':
      return 'It refreshes only when someone starts a run.';
    case 'awaiting_first_run':
      return 'No run has succeeded yet.';
    case 'stale':
      return ofStale(facts.status);
    default:
      return 'Its last run succeeded, and is as recent as the schedule expects.';
  }
}
