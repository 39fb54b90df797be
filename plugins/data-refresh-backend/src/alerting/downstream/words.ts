import { map, sortBy, uniq } from 'lodash';
import type { Settings } from '../../platform/config/readSettings';
import { formatTime } from '../../platform/time';
import type { Assessed } from '../../verdict/board/BoardView';
import { listDashboards } from '../incidents/affected';
import { counted } from '../incidents/counted';
import type { IncidentRecord } from '../incidents/records';
import { listed } from '../incidents/sharedMessages';
import type { Draft } from '../outbox/deliveries';
import { pageLink } from '../pageLink';

/** What one owner or follower may be told, at the moment of sending. */
export interface News {
  /** Their affected dashboards, the most important first. */
  named: Assessed[];
  /** Those that they follow, where the permission policy cannot be asked whether they may still see them. */
  unnamed: Assessed[];
  /** Whether they hear as a follower, and not as an owner. */
  follows: boolean;
  /** `title` is that of the incident's dashboard, if they may see it. */
  causes: { incident: IncidentRecord; owner: string | null; title?: string }[];
  /** Whether every incident has ended in a recovery. */
  recovered: boolean;
}

type Words = Omit<Draft, 'key'>;

/** The placeholder that the outbox holds until `DownstreamWriter` writes the real message. */
export function unwritten({ pageUrl }: Settings): Omit<Words, 'type'> {
  return {
    title: 'News of an incident that affects your dashboards',
    lines: [],
    link: pageUrl,
  };
}

function isTrusted({ verdict, lastSuccessAt }: Assessed): boolean {
  return (
    verdict === 'up_to_date' ||
    (verdict === 'not_scheduled' && lastSuccessAt !== null)
  );
}

function about(
  { named, unnamed, follows }: News,
  settings: Settings,
): Pick<Words, 'link' | 'dashboard'> & { subject: string } {
  const all = [...named, ...unnamed];
  if (all.length === 1 && named.length === 1) {
    const [
      {
        dashboard: { entityRef, title },
        verdict,
      },
    ] = named;
    return {
      subject: title,
      link: pageLink(settings, { dashboard: entityRef }),
      dashboard: { entityRef, title, verdict },
    };
  }
  const owners = uniq(named.map(({ dashboard }) => dashboard.owner)).join();
  return {
    subject: `${counted(map(all, 'type'))} ${follows ? 'that you follow' : 'of yours'}`,
    link: pageLink(
      settings,
      follows ? { following: 'true' } : { owner: owners },
    ),
  };
}

function ofUnnamed({ unnamed }: News): string[] {
  return unnamed.length > 0
    ? [
        `This message leaves out the ${unnamed.length === 1 ? 'name' : 'names'} of ${counted(map(unnamed, 'type'))}, because what you may see can be checked only while you are signed in. Open the link to see what you follow.`,
      ]
    : [];
}

function whoHas({ incident, owner }: News['causes'][number]): string {
  if (incident.assignee) {
    return `The incident is assigned to ${incident.assignee}.`;
  }
  return incident.acknowledgedBy
    ? `The incident was acknowledged by ${incident.acknowledgedBy}.`
    : `The incident is with ${owner ?? "the portal's admins"}.`;
}

export function describeLasting(news: News, settings: Settings): Words {
  const { subject, ...rest } = about(news, settings);
  const { named, causes } = news;
  const ofCauses = causes.map(cause => {
    const { title, incident } = cause;
    const since = `has been in trouble since ${formatTime(incident.since, settings)}.`;
    return title
      ? `"${title}" ${since} ${incident.causes[0]} ${whoHas(cause)}`
      : `Something upstream ${since} ${whoHas(cause)}`;
  });
  return {
    ...rest,
    type: 'notice',
    title: `${subject}: affected by an incident`,
    lines: [
      ...(named.length > 0
        ? [
            `The data of ${listDashboards(map(named, 'dashboard'), named.length)} may be wrong or out of date.`,
          ]
        : []),
      ...ofUnnamed(news),
      ...listed(uniq(ofCauses)),
      'You will get one more message, when it is over.',
    ],
  };
}

function describeState(each: Assessed): string {
  const { dashboard, verdict, upstream } = each;
  if (verdict === 'upstream_problem') {
    return upstream === 'healthy'
      ? `"${dashboard.title}" still has data that was read during the trouble, until it refreshes again.`
      : `"${dashboard.title}" still has an upstream problem.`;
  }
  return `"${dashboard.title}" now shows as ${verdict.replaceAll('_', ' ')}.`;
}

/** It is a recovery only if the incidents were, and all of the recipient's dashboards can be trusted again. */
export function describeEnd(news: News, settings: Settings): Words {
  const { subject, ...rest } = about(news, settings);
  const { named, unnamed, recovered } = news;
  const isRecovery = recovered && [...named, ...unnamed].every(isTrusted);
  const otherwise = recovered
    ? 'the incident is over, but not all is up to date yet'
    : 'the incident has ended without a recovery';
  return {
    ...rest,
    type: isRecovery ? 'recovery' : 'closed',
    title: `${subject}: ${isRecovery ? 'recovered' : otherwise}`,
    lines: [
      ...listed(sortBy(named, isTrusted).map(describeState)),
      ...ofUnnamed(news),
    ],
  };
}
