import { Button, Flex, Text } from '@backstage/ui';
import {
  RiCheckDoubleLine,
  RiHourglassLine,
  RiSkipForwardLine,
} from '@remixicon/react';
import type { Delivery } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { useTranslate } from '../../translation';
import { Age } from '../common/values/Age';
import { ErrorText } from '../common/layout/ErrorText';
import { BAD, type Look } from '../common/status/looks';
import { Note } from '../common/layout/Note';
import { Recipient } from '../common/values/Recipient';
import { StatusPill } from '../common/status/StatusPill';
import styles from './Incident.module.css';

// A delivered alert is not good news, so nothing here is green.
const LOOKS: Record<Delivery['state'], Look> = {
  delivered: { tone: 'info', icon: RiCheckDoubleLine },
  pending: { tone: 'warning', icon: RiHourglassLine },
  failed: BAD,
  skipped: { tone: 'neutral', icon: RiSkipForwardLine },
};

function DeliveryLine({ delivery }: { delivery: Delivery }): JSX.Element {
  const { state, attempts, error, nextAttemptAt } = delivery;
  const t = useTranslate();
  const isTroubled = state !== 'delivered' && error !== null;
  return (
    <li>
      <StatusPill look={LOOKS[state]} label={t(`delivery.state.${state}`)} />
      <div>
        <Text as="p">
          <Recipient route={delivery.route} />
        </Text>
        <Note>
          {t(`delivery.type.${delivery.type}`)}
          <Age at={delivery.deliveredAt ?? delivery.createdAt} />
          {delivery.shared && t('delivery.shared')}
          {state === 'skipped' && t('delivery.skipped')}
          {(isTroubled || attempts > 1) &&
            t('delivery.attempts', { count: attempts })}
          {state === 'pending' &&
            nextAttemptAt &&
            t('delivery.nextAttempt', {
              age: <Age at={nextAttemptAt} upcoming />,
            })}
        </Note>
        {isTroubled && <ErrorText>{error}</ErrorText>}
      </div>
    </li>
  );
}

/** Who was told and whether it arrived. Repeats on a route fold into the latest. */
export function Deliveries(props: { deliveries: Delivery[] }): JSX.Element {
  const { deliveries } = props;
  const t = useTranslate();
  const [showsAll, setShowsAll] = useState(false);
  const latest = new Map(
    deliveries.map(one => [`${one.type} ${one.route}`, one]),
  );
  return (
    <Flex direction="column" align="start" gap="2">
      <Note>{t('delivery.label')}</Note>
      {deliveries.length === 0 ? (
        <Text as="p">{t('delivery.none')}</Text>
      ) : (
        <ul className={styles.deliveries} aria-label={t('delivery.label')}>
          {(showsAll ? deliveries : [...latest.values()]).map((one, index) => (
            <DeliveryLine key={index} delivery={one} />
          ))}
        </ul>
      )}
      {latest.size < deliveries.length && (
        <Button
          variant="secondary"
          aria-expanded={showsAll}
          onPress={() => setShowsAll(!showsAll)}
        >
          {showsAll
            ? t('delivery.showFewer')
            : t('delivery.showAll', { count: deliveries.length })}
        </Button>
      )}
    </Flex>
  );
}
