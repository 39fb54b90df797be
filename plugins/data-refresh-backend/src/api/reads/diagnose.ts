import type { Diagnosis, Stretch } from 'backstage-plugin-data-refresh-common';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import type { Assessed } from '../../verdict/board/BoardView';
import { isHalted } from '../../verdict/status/verdict';
import { describeUpstream } from './reason';
import type { Link } from './standings';

type Cause = Diagnosis['causes'][number];
type Finding = Cause['findings'][number];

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
  if (
    upstream.trouble &&
    status.state === 'active' &&
    upstream.verdict !== 'plan_lapsed'
  ) {
    return about(link, `Upstream ${describeUpstream(upstream)}.`);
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

function ofStretch({ from, to, origin, note }: Stretch): string {
  const period = [from && `from ${from}`, to && `until ${to}`]
    .filter(Boolean)
    .join(' ');
  const text = `${period || 'throughout'}: ${origin}${note ? ` (${note})` : ''}`;
  return text[0].toUpperCase() + text.slice(1);
}

/** Answers "Why does this number look wrong?" from what is known, the quickest cause first. */
export function diagnose(
  { dashboard, status, trouble, lapsed }: Assessed,
  served: RunRecord | undefined,
  chain: Link[],
  now: number,
): Diagnosis {
  const { defaultFilter, provenance } = dashboard;

  const causes = [
    cause(
      'window',
      [
        defaultFilter &&
          `By default the dashboard shows only this: ${defaultFilter}`,
      ],
      'The dashboard declares no default filter.',
    ),
    cause(
      'pending',
      [
        status.activeRunId !== null &&
          'A refresh is in progress, so the numbers may still move.',
        !served && 'No refresh has succeeded yet.',
        trouble === 'invalid' &&
          'Its definition is invalid, so it cannot refresh.',
        trouble === 'failing' &&
          'Its last refresh failed, so newer data has not been published.',
        trouble === 'check_failed' && 'One of its checks did not pass.',
        trouble === 'stale' && 'Its refresh is overdue.',
        status.readWhileBroken &&
          'Its data was read during upstream trouble, and has not been read again since.',
        ...chain.map(link => pendingUpstream(link, served)),
      ],
      'No work is pending, here or in the upstreams listed.',
    ),
    cause(
      'halted',
      [
        status.state !== 'active' && `This dashboard is ${status.state}.`,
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
      'The dashboard declares no changes of origin in its history.',
      served
        ? [
            `The last good run read source "${served.source}" with version ${served.version}.`,
          ]
        : [],
    ),
  ];
  return {
    causes,
    chain: chain.map(({ upstream, depth }) => ({ ...upstream, depth })),
  };
}
