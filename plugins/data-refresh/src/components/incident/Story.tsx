import { Alert, Flex, Text } from '@backstage/ui';
import {
  RiAlarmWarningFill,
  RiCheckLine,
  RiEyeLine,
  RiHourglassLine,
  RiSubtractLine,
} from '@remixicon/react';
import type { Incident } from 'backstage-plugin-data-refresh-common';
import type { ReactNode } from 'react';
import { formatElapsed } from '../../format/time';
import { useTranslate } from '../../translation';
import { Age } from '../common/values/Age';
import { EntityName } from '../common/values/EntityName';
import type { Look } from '../common/status/looks';
import { Note } from '../common/layout/Note';

import { StatusPill } from '../common/status/StatusPill';
import { Toolbar } from '../common/layout/Toolbar';

const LOOKS = {
  open: { tone: 'danger', icon: RiAlarmWarningFill },
  acknowledged: { tone: 'warning', icon: RiEyeLine },
  closing: { tone: 'info', icon: RiHourglassLine },
  recovered: { tone: 'neutral', icon: RiCheckLine },
  closed: { tone: 'neutral', icon: RiSubtractLine },
} satisfies Record<string, Look>;

type Standing = Omit<Incident, 'deliveries'>;

function stateOf(incident: Standing): keyof typeof LOOKS {
  if (incident.closedAt) {
    return incident.recovered ? 'recovered' : 'closed';
  }
  if (incident.closesAt) {
    return 'closing';
  }
  return incident.acknowledgedAt ? 'acknowledged' : 'open';
}

export function IncidentPill({
  incident,
}: {
  incident: Standing;
}): JSX.Element {
  const t = useTranslate();
  const state = stateOf(incident);
  return (
    <StatusPill look={LOOKS[state]} label={t(`incident.state.${state}`)} />
  );
}

export function Assignment({ assignee }: { assignee: string }): JSX.Element {
  const t = useTranslate();
  return (
    <>
      {t('incidents.assignee.is', {
        user: <EntityName entityRef={assignee} />,
      })}
    </>
  );
}

/** What went wrong, and where the incident stands. */
export function Story({
  incident,
  children,
}: {
  incident: Incident;
  children?: ReactNode;
}): JSX.Element {
  const { check, openedAt, closedAt, closesAt, ending } = incident;
  const { acknowledgedAt, acknowledgedBy } = incident;
  const t = useTranslate();
  const arrived = incident.deliveries.some(each => each.state === 'delivered');
  return (
    <Flex direction="column" gap="2">
      <Toolbar>
        <IncidentPill incident={incident} />
        <Note>
          {t('incident.opened', { age: <Age at={openedAt} /> })}
          {closedAt &&
            t('incident.lasted', {
              time: formatElapsed(
                Date.parse(closedAt) - Date.parse(openedAt),
                t,
              ),
            })}
          {check && t('incident.ofCheck', { name: check })}
          {incident.assignee && <Assignment assignee={incident.assignee} />}
        </Note>
      </Toolbar>
      {incident.causes.map((cause, index) => (
        <Text key={index} as="p">
          {cause}
        </Text>
      ))}
      {!closedAt && closesAt && (
        <Text as="p" color="secondary">
          {t('incident.hold', { age: <Age at={closesAt} upcoming /> })}
        </Text>
      )}
      {acknowledgedAt && acknowledgedBy && (
        <Note>
          {t('incident.acknowledgedBy', {
            user: <EntityName entityRef={acknowledgedBy} />,
            age: <Age at={acknowledgedAt} />,
          })}
        </Note>
      )}
      {ending && <Note>{ending}</Note>}
      {incident.reachedNobody && (
        <Alert
          status="danger"
          icon
          title={t('incident.reachedNobody')}
          description={t(arrived ? 'incident.passedOn' : 'incident.unheard')}
        />
      )}
      {children}
    </Flex>
  );
}
