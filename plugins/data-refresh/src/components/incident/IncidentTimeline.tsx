import { Button, Text } from '@backstage/ui';
import type {
  IncidentDetail,
  IncidentEvent,
} from 'backstage-plugin-data-refresh-common/internal';
import { useState } from 'react';
import { useTranslate } from '../../translation';
import { ConfirmDialog } from '../actions/ConfirmDialog';
import { ErrorText } from '../common/layout/ErrorText';
import { Note } from '../common/layout/Note';
import { Age } from '../common/values/Age';
import { EntityName } from '../common/values/EntityName';
import { WithRecipients } from '../common/values/Recipient';
import styles from './Queue.module.css';

/** The events whose text the portal writes about users and routes. Any other is shown as it was typed. */
const NAMING: IncidentEvent['type'][] = ['message', 'assigned', 'escalated'];

function Entry(props: {
  event: IncidentEvent;
  onRemove?: () => void;
}): JSX.Element {
  const { at, type, actor, text, forReaders, delivery } = props.event;
  const t = useTranslate();
  return (
    <li className={styles.event} data-type={type}>
      <Note>
        <Age at={at} />
      </Note>
      <div className={styles.happening}>
        <Text
          as="p"
          className={styles.text}
          color={delivery ? 'secondary' : 'primary'}
        >
          {NAMING.includes(type) ? <WithRecipients text={text} /> : text}
        </Text>
        {delivery?.error && delivery.state !== 'delivered' && (
          <ErrorText>{delivery.error}</ErrorText>
        )}
        <Note>
          {actor && <EntityName entityRef={actor} />}
          {forReaders && t('note.isForReaders')}
          {delivery?.shared && t('delivery.shared')}
        </Note>
      </div>
      {props.onRemove && (
        <Button variant="tertiary" onPress={props.onRemove}>
          {t('note.remove')}
        </Button>
      )}
    </li>
  );
}

/** What happened, who was told and what people noted, oldest first. */
export function IncidentTimeline({
  incident,
}: {
  incident: IncidentDetail;
}): JSX.Element {
  const t = useTranslate();
  const [removing, setRemoving] = useState<IncidentEvent>();
  return (
    <>
      <ol className={styles.events} aria-label={t('note.timeline')}>
        {incident.timeline.map(event => (
          <Entry
            key={event.id}
            event={event}
            onRemove={
              incident.canAct && event.type === 'note'
                ? () => setRemoving(event)
                : undefined
            }
          />
        ))}
      </ol>
      {removing && (
        <ConfirmDialog
          question={t('note.removeQuestion')}
          confirmLabel={t('note.remove')}
          failureTitle={t('note.removeFailed')}
          destructive
          onConfirm={api => api.removeNote(incident.id, removing.id)}
          onClose={() => setRemoving(undefined)}
        >
          <Text as="p" className={styles.text}>
            {removing.text}
          </Text>
        </ConfirmDialog>
      )}
    </>
  );
}
