import type { Tier } from 'backstage-plugin-data-refresh-common/internal';
import { compact, min } from 'lodash';
import { ownTierOf } from '../../verdict/board/tiers';
import type { Draft } from '../outbox/deliveries';
import type { Impact } from './affected';
import { evidenceOf, linksOf, withDetails, type Details } from './details';
import { alertDraft, type Subject } from './messages';
import type { IncidentState } from './records';
import type { Trouble } from './troubles';

/** An alert or reminder for one route. */
export interface Alert extends Draft {
  /** For a digest: the text that follows this incident's line, and the tier by which the line is sorted. */
  gist?: { text: string; tier: Tier };
}

/** `isNamed`: the definition itself sends its alerts to the route. */
export function composeAlert(
  type: 'alert' | 'reminder',
  about: { subject: Subject; incident: IncidentState; details: Details },
  troubles: Trouble[],
  { impact, isNamed }: { impact: Impact; isNamed: boolean },
): Alert {
  const { subject, incident, details } = about;
  const { dashboard } = subject;
  return {
    ...alertDraft(
      type,
      subject,
      incident,
      withDetails(details, troubles, isNamed),
      impact.lines,
    ),
    links: linksOf(details, troubles),
    evidence: isNamed ? evidenceOf(details, troubles) : undefined,
    gist: {
      text: compact([
        impact.brief,
        dashboard.runbook && `Runbook: ${dashboard.runbook}`,
      ]).join(' '),
      tier: min([ownTierOf(dashboard), impact.tier])!,
    },
  };
}
