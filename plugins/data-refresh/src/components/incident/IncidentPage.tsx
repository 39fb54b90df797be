import { Flex, Link, Text } from '@backstage/ui';
import { RiArrowLeftLine, RiNotificationLine } from '@remixicon/react';
import type { IncidentDetail } from 'backstage-plugin-data-refresh-common/internal';
import { paceOfIncidents } from '../../live/pace';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { pageOf } from '../../view/view';
import { ActionButton } from '../actions/ActionButton';
import { Note } from '../common/layout/Note';
import { Panel } from '../common/layout/Panel';
import { Toolbar } from '../common/layout/Toolbar';
import { Await } from '../common/loading/Await';
import { IncidentTimeline } from './IncidentTimeline';
import { MuteNotice } from './MuteNotice';
import { NoteForm } from './NoteForm';
import styles from './Queue.module.css';
import { Markers } from './QueueList';
import { Story } from './Story';
import { useResponses } from './useResponses';

const deliveriesOf = ({ timeline }: IncidentDetail) =>
  timeline.flatMap(({ delivery }) => delivery ?? []);

function Content({ incident }: { incident: IncidentDetail }): JSX.Element {
  const { title, entityRef, closedAt, canAct, mute, runbook } = incident;
  const t = useTranslate();
  const { linkTo } = useView();
  const responses = useResponses([incident]);
  return (
    <>
      {responses.refusals}
      <Panel>
        <Toolbar>
          <Flex direction="column" gap="0" grow>
            <Text as="h2" variant="body-large" weight="bold">
              <Link
                href={linkTo(pageOf(entityRef))}
                variant="body-large"
                weight="bold"
              >
                {title}
              </Link>
            </Text>
            <Markers incident={incident} />
          </Flex>
          {canAct && !closedAt && (
            <Toolbar>
              {responses.buttons}
              {mute && (
                <ActionButton
                  variant="secondary"
                  iconStart={<RiNotificationLine />}
                  action={api => api.unmute(entityRef)}
                  failureTitle={t('mute.unmuteFailed')}
                >
                  {t('mute.unmute')}
                </ActionButton>
              )}
            </Toolbar>
          )}
        </Toolbar>
        <Story incident={{ ...incident, deliveries: deliveriesOf(incident) }}>
          {runbook && (
            <div>
              <Link href={runbook} target="_blank" rel="noopener noreferrer">
                {t('page.facts.runbook')}
              </Link>
            </div>
          )}
        </Story>
        {mute && !closedAt && <MuteNotice mute={mute} />}
      </Panel>
      <Panel title={t('note.timeline')}>
        <IncidentTimeline incident={incident} />
        {canAct ? (
          <NoteForm incident={incident} />
        ) : (
          <Note>{t('incidents.cannotAct')}</Note>
        )}
      </Panel>
      {responses.dialog}
    </>
  );
}

/** One incident: where it stands, what can be done about it, and its timeline. */
export function IncidentPage({ id }: { id: string }): JSX.Element {
  const t = useTranslate();
  const { linkTo } = useView();
  const loaded = usePolled(
    ['incident', id],
    api => api.getIncident(id),
    (incident, seenAt) =>
      paceOfIncidents([{ deliveries: deliveriesOf(incident) }], seenAt),
  );
  return (
    <Flex direction="column" gap="3">
      <Link
        className={styles.back}
        href={linkTo({ incident: '' })}
        color="secondary"
        standalone
      >
        <RiArrowLeftLine size={16} aria-hidden />
        {t('incidents.back')}
      </Link>
      <Await loaded={loaded}>
        {incident => <Content incident={incident} />}
      </Await>
    </Flex>
  );
}
