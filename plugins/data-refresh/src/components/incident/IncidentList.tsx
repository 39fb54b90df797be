import { Alert, Flex, Text } from '@backstage/ui';
import {
  RiAlarmWarningFill,
  RiCheckLine,
  RiEyeLine,
  RiHourglassLine,
  RiSubtractLine,
} from '@remixicon/react';
import type { Incident } from 'backstage-plugin-data-refresh-common';
import { formatElapsed } from '../../format/time';
import { useTranslate } from '../../translation';
import { Age } from '../common/values/Age';
import { EntityName } from '../common/values/EntityName';
import type { Look } from '../common/status/looks';
import { Note } from '../common/layout/Note';
import { DividedList } from '../common/lists/DividedList';
import { StatusPill } from '../common/status/StatusPill';
import { Toolbar } from '../common/layout/Toolbar';
import { Deliveries } from './Deliveries';
import styles from './Incident.module.css';

const LOOKS = {
  open: { tone: 'danger', icon: RiAlarmWarningFill },
  acknowledged: { tone: 'warning', icon: RiEyeLine },
  closing: { tone: 'info', icon: RiHourglassLine },
  recovered: { tone: 'neutral', icon: RiCheckLine },
  closed: { tone: 'neutral', icon: RiSubtractLine },
} satisfies Record<string, Look>;

function stateOf(incident: Incident): keyof typeof LOOKS {
  if (incident.closedAt) {
    return incident.recovered ? 'recovered' : 'closed';
  }
  if (incident.closesAt) {
    return 'closing';
  }
  return incident.acknowledgedAt ? 'acknowledged' : 'open';
}

function Story({ incident }: { incident: Incident }): JSX.Element {
  const { check, openedAt, closedAt, closesAt, ending } = incident;
  const { acknowledgedAt, acknowledgedBy } = incident;
  const t = useTranslate();
  const state = stateOf(incident);
  const arrived = incident.deliveries.some(each => each.state === 'delivered');
  return (
    <Flex direction="column" gap="2">
      <Toolbar>
        <StatusPill look={LOOKS[state]} label={t(`incident.state.${state}`)} />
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
    </Flex>
  );
}

/** For each incident: what went wrong, beside who was told. */
export function IncidentList(props: { incidents: Incident[] }): JSX.Element {
  const t = useTranslate();
  return (
    <DividedList label={t('incident.list')}>
      {props.incidents.map(incident => (
        <li key={incident.id} className={styles.incident}>
          <Story incident={incident} />
          <Deliveries deliveries={incident.deliveries} />
        </li>
      ))}
    </DividedList>
  );
}
