import {
  formatDuration,
  type Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Settings } from '../../platform/config/readSettings';
import { DAY, formatTime, HOUR, MINUTE } from '../../platform/time';
import type { Draft } from '../outbox/deliveries';
import { pageLink } from '../pageLink';
import type { Ending, IncidentState } from './records';
import type { Situation, Trouble } from './troubles';

/** The dashboard that a message is about, as it stands. */
export interface Subject extends Pick<Situation, 'dashboard' | 'status'> {
  verdict: Verdict;
  /** When the data that it shows was refreshed. */
  refreshedAt: number | null;
  settings: Settings;
  now: number;
}

export const UNMONITORED =
  'It is no longer monitored: the entity or its spec.refresh has left the catalog.';
export const CLAIM_CHANGED =
  'The entity has begun or ceased to stand for something discovered, so this alert ends. Its page shows how it stands now.';
export const REMOVAL_ADVICE =
  'If that is a mistake, check the file and the spelling of spec.refresh. History is kept for 30 days.';

function ageLine({ status, refreshedAt, now }: Subject): string {
  if (refreshedAt === null) {
    return status.deadline === 'schedule'
      ? 'It has never refreshed.'
      : 'The age of its data is not known.';
  }
  const age = now - refreshedAt;
  const rounded = age - (age % (age < DAY ? MINUTE : HOUR));
  return `The served data is ${age < MINUTE ? 'under a minute' : formatDuration(rounded)} old.`;
}

function about(
  { dashboard, verdict, settings }: Subject,
  { key }: IncidentState,
): Pick<Draft, 'key' | 'link' | 'dashboard'> {
  const { entityRef, title } = dashboard;
  return {
    key,
    link: pageLink(settings, { dashboard: entityRef }),
    dashboard: { entityRef, title, verdict },
  };
}

export function alertDraft(
  type: 'alert' | 'reminder',
  subject: Subject,
  incident: IncidentState,
  troubles: Trouble[],
  affected: string[],
): Draft {
  const { dashboard, settings } = subject;
  const more = troubles.length > 1 ? `, and ${troubles.length - 1} more` : '';
  return {
    ...about(subject, incident),
    type,
    title: `${type === 'reminder' ? 'Still open: ' : ''}${dashboard.title}: ${troubles[0].headline}${more}`,
    lines: [
      ...troubles.map(trouble => trouble.text),
      `Since ${formatTime(incident.since, settings)}. ${ageLine(subject)}`,
      ...affected,
    ],
  };
}

export function removalDraft(subject: Subject, incident: IncidentState): Draft {
  return {
    key: incident.key,
    type: 'unmonitored',
    title: `${subject.dashboard.title}: no longer monitored`,
    lines: [UNMONITORED, REMOVAL_ADVICE],
    // A removed dashboard has no page and no verdict.
    link: subject.settings.pageUrl,
  };
}

export function claimChangeDraft(
  subject: Subject,
  incident: IncidentState,
): Draft {
  return {
    key: incident.key,
    type: 'closed',
    title: `${subject.dashboard.title}: its claim has changed`,
    lines: [CLAIM_CHANGED],
    // It carries no verdict, since the old one no longer describes the entity.
    link: about(subject, incident).link,
  };
}

export function closingDraft(
  subject: Subject,
  incident: IncidentState,
  { headline, text, recovered }: Ending,
): Draft {
  return {
    ...about(subject, incident),
    type: recovered ? 'recovery' : 'closed',
    title: `${subject.dashboard.title}: ${headline}`,
    lines: [text, ageLine(subject)],
  };
}

/** An alert or reminder for the owner and the admins, when it has reached none of its own routes. */
export function passedOn(draft: Draft): Draft {
  return {
    ...draft,
    lines: [
      ...draft.lines,
      'This has reached none of its own recipients, so it goes to the owner and the admins.',
    ],
  };
}
