import type {
  Dashboard,
  Deadline,
  Problem,
  Upstream,
  UpstreamTrouble,
  Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import {
  scheduleProblem,
  describeParts,
  silenceOf,
  SWITCHED_OFF,
} from '../../verdict/status/sentences';
import type { Status } from '../../verdict/status/Status';
import { isSwitchedOff } from '../../verdict/status/verdict';

export function ofStale(status: Status): string {
  const { missedAt, lastSuccessAt, staleAt } = status;
  if (missedAt === staleAt) {
    return 'A scheduled run was missed, and the next was more than a day away.';
  }
  return withLateParts(
    lastSuccessAt === null
      ? 'It has never refreshed, and its first run is overdue.'
      : 'The data is older than its schedule allows.',
    status,
  );
}

/** Adds which parts hold the data's age back, if later runs have refreshed others. */
function withLateParts(reason: string, { worstParts }: Status): string {
  return worstParts?.state === 'late'
    ? `${reason} ${describeParts(worstParts)}`
    : reason;
}

export function ofProblems([first, ...others]: Problem[]): string {
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  return `${first.path}: ${first.message}${more}`;
}

function ofChecks([first, ...others]: string[]): string {
  const more = others.length > 0 ? ` and ${others.length} more` : '';
  // A result can change between reading the status and reading the checks.
  return first
    ? `Check "${first}"${more} did not pass.`
    : 'A check did not pass.';
}

const TROUBLES: Partial<Record<Verdict, string>> = {
  invalid: 'has an invalid definition',
  failing: 'is failing',
  check_failed: 'has a failed check',
  unknown: 'has an unknown status',
  stale: 'is overdue for a refresh',
  upstream_problem: 'was refreshed while its own upstream was in trouble',
};

/** Such as `"Billing" is paused, and has stale data`. */
export function describeUpstream({
  title,
  state,
  verdict,
  trouble,
}: Upstream): string {
  const facts = [
    state !== 'active' && `is ${state}`,
    verdict === 'plan_lapsed' && 'is stopped by a lapsed plan',
    trouble && TROUBLES[trouble],
  ];
  return `"${title}" ${facts.filter(Boolean).join(', and ')}`;
}

export function describeGone(entityRef: string): string {
  return `Its upstream ${entityRef} has left the catalog or lost its spec.refresh, so its data can no longer be confirmed.`;
}

function ofUpstream(upstream: UpstreamTrouble | null): string {
  if (upstream?.gone.length) {
    return describeGone(upstream.gone[0]);
  }
  const [cause] = upstream?.causes ?? [];
  if (cause) {
    return `Its upstream ${describeUpstream(cause)}.`;
  }
  return upstream?.readWhileBroken
    ? 'Its data was read while something that it depends on was in trouble.'
    : 'Something that it depends on is in trouble.';
}

const UP_TO_DATE: Record<Deadline, string> = {
  schedule: 'The last successful run is as recent as the schedule expects.',
  upstream: 'Nothing that it reads is late or in trouble.',
  none: 'The last run succeeded, and it has no deadline.',
};

/** Why a dashboard has its verdict, in words that anyone who sees it may read. */
export function reasonFor(
  facts: Omit<Dashboard, 'reason'>,
  status: Status,
  doubt?: string,
): string {
  if (doubt && ['unknown', 'awaiting_first_run'].includes(facts.verdict)) {
    return doubt;
  }
  switch (facts.verdict) {
    case 'invalid':
      return ofProblems(facts.problems);
    case 'failing':
      return isSwitchedOff(status)
        ? SWITCHED_OFF
        : (facts.failure?.reason ?? 'Its last run failed.');
    case 'unknown':
      return scheduleProblem(status) ?? silenceOf(status);
    case 'archived':
      return 'It is archived, and no longer refreshes.';
    case 'check_failed':
      return ofChecks(facts.checks.failed);
    case 'upstream_problem':
      return ofUpstream(facts.upstream);
    case 'paused':
      return 'Scheduled refreshes are paused, so the data is getting older.';
    case 'plan_lapsed':
      return facts.lapse?.reason ?? 'Its plan has lapsed.';
    case 'not_scheduled':
      if (status.deadline === 'none') {
        return 'It has no deadline, so its age does not affect the dashboards that read it.';
      }
      return status.kind === 'queried'
        ? 'It refreshes only when someone starts a run.'
        : 'Nothing says when its next refresh is expected.';
    case 'awaiting_first_run':
      return facts.upstream
        ? `No run has succeeded yet. ${ofUpstream(facts.upstream)}`
        : withLateParts('No run has succeeded yet.', status);
    case 'stale':
      return ofStale(status);
    default:
      return UP_TO_DATE[status.deadline];
  }
}
