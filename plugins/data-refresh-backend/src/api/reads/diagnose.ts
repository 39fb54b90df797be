import type {
  Dashboard,
  Diagnosis,
  Stretch,
} from 'backstage-plugin-data-refresh-common/internal';
import { compact } from 'lodash';
import { hasCome } from '../../platform/time';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import type { Assessed } from '../../verdict/board/BoardView';
import { answerDeadline } from '../../verdict/status/deadlines';
import { silenceOf, SWITCHED_OFF } from '../../verdict/status/sentences';
import { isHalted, isSwitchedOff } from '../../verdict/status/verdict';
import { describeGone, describeUpstream, ofProblems, ofStale } from './reason';
import type { Link } from './standings';

type Cause = Diagnosis['causes'][number];
type Finding = Cause['findings'][number];

const CHECKS_NAMED = 20;

/** A cause is a suspect if anything was found; `facts` are shown either way. */
function cause(
  id: Cause['id'],
  found: (Finding | string | false | null)[],
  allClear: string,
  facts: string[] = [],
): Cause {
  const suspects = found.flatMap(each => each || []);
  const findings = [...(suspects.length > 0 ? suspects : [allClear]), ...facts];
  return {
    id,
    suspect: suspects.length > 0,
    findings: findings.map(each =>
      typeof each === 'string' ? { text: each } : each,
    ),
  };
}

function about({ upstream }: Link, text: string): Finding {
  return { text, entityRef: upstream.entityRef };
}

function pendingUpstream(
  link: Link,
  served: RunRecord | undefined,
): Finding | false {
  const { status, upstream, depth } = link;
  if (status.activeRunId !== null) {
    return about(link, `Upstream "${upstream.title}" is refreshing now.`);
  }
  const readAt = served?.startedAt ?? Infinity;
  const reach = depth === 1 ? 'are not in yet' : 'may not have reached it yet';
  return (
    (status.lastSuccessAt ?? 0) > readAt &&
    about(
      link,
      `Upstream "${upstream.title}" finished after this data was read, so its latest changes ${reach}.`,
    )
  );
}

function ofChecks(names: string[], outcome: string): Finding[] {
  const more = names.length - CHECKS_NAMED;
  return [
    ...names
      .slice(0, CHECKS_NAMED)
      .map(check => ({ text: `Check "${check}" ${outcome}.`, check })),
    ...(more > 0 ? [{ text: `${more} more ${outcome}.` }] : []),
  ];
}

/** All that is known to be wrong, though the verdict shows only the worst. */
function troubles(
  { status }: Assessed,
  { problems, failure, checks, upstream: above, catalogWarnings }: Dashboard,
  chain: Link[],
  now: number,
): Finding[] {
  const own = [
    problems.length > 0 && {
      text: `Its definition is invalid. ${ofProblems(problems)}`,
    },
    failure && {
      text: `${status.lastRunId === status.lastGoodRunId ? 'An earlier failure stands' : 'Its last refresh failed'}. ${failure.reason}`,
      runId: String(status.failedRunId),
    },
    isSwitchedOff(status) && { text: SWITCHED_OFF },
    ...ofChecks(checks.failed, 'did not pass'),
    hasCome(answerDeadline(status), now) && { text: silenceOf(status) },
    hasCome(status.staleAt, now) && { text: ofStale(status) },
  ];
  return [
    ...compact(own),
    ...(above?.gone ?? []).map(ref => ({ text: describeGone(ref) })),
    ...chain
      .filter(({ upstream }) => upstream.trouble)
      .map(link => about(link, `Upstream ${describeUpstream(link.upstream)}.`)),
    ...ofChecks(checks.warned, 'gave a warning'),
    ...catalogWarnings.map(text => ({ text })),
  ];
}

function ofStretch({ from, to, origin, note }: Stretch): string {
  const period = [from && `from ${from}`, to && `until ${to}`]
    .filter(Boolean)
    .join(' ');
  const text = `${period || 'throughout'}: ${origin}${note ? ` (${note})` : ''}`;
  return text[0].toUpperCase() + text.slice(1);
}

/** Answers "Why does this number look wrong?" with what is known to be wrong, and then the usual causes. */
export function diagnose(
  assessed: Assessed,
  shown: Dashboard,
  served: RunRecord | undefined,
  chain: Link[],
  now: number,
): Diagnosis {
  const { dashboard, status, trouble, lapsed, reads } = assessed;
  const { defaultFilter, provenance, type } = dashboard;

  const causes = [
    cause(
      'window',
      [
        defaultFilter &&
          `By default the ${type} shows only this: ${defaultFilter}`,
      ],
      `The ${type} declares no default filter.`,
    ),
    cause(
      'pending',
      [
        status.activeRunId !== null &&
          'A refresh is in progress, so the numbers may still move.',
        reads?.doubt && shown.verdict !== 'upstream_problem'
          ? shown.reason
          : null,
        !served &&
          status.deadline === 'schedule' &&
          'No refresh has succeeded yet.',
        (trouble === 'invalid' || trouble === 'failing') &&
          'No newer data can arrive until it refreshes again.',
        hasCome(status.staleAt, now) && 'Its refresh is overdue.',
        status.readWhileBroken &&
          'Its data was read during upstream trouble, and has not been read again since.',
        ...chain.map(link => pendingUpstream(link, reads ? undefined : served)),
      ],
      'No work is pending, here or in the upstreams listed.',
    ),
    cause(
      'halted',
      [
        status.state !== 'active' && `This ${type} is ${status.state}.`,
        lapsed && 'Its plan has lapsed.',
        ...chain.map(
          link =>
            isHalted(link.status, now) &&
            about(link, `Upstream ${describeUpstream(link.upstream)}.`),
        ),
      ],
      'Nothing is paused, archived or lapsed, here or in the upstreams listed.',
    ),
    cause(
      'provenance',
      [
        ...provenance.map(ofStretch),
        !!served &&
          served.version !== status.version &&
          `The query has changed since: version ${status.version} has not been run yet.`,
      ],
      `The ${type} declares no changes of origin in its history.`,
      served
        ? [
            `The last good run read source "${served.source}" with version ${served.version}.`,
          ]
        : [],
    ),
  ];
  return {
    trouble: troubles(assessed, shown, chain, now),
    causes,
    chain: chain.map(({ upstream, depth }) => ({ ...upstream, depth })),
  };
}
