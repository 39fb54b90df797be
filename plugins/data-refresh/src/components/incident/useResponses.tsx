import { useApi } from '@backstage/core-plugin-api';
import { toastApiRef } from '@backstage/frontend-plugin-api';
import { Alert, Button, Text } from '@backstage/ui';
import {
  RiEyeLine,
  RiNotificationOffLine,
  RiPlayLine,
  RiUserLine,
} from '@remixicon/react';
import {
  ME,
  type BulkBody,
  type BulkResult,
  type DataRefreshApi,
  type QueuedIncident,
} from 'backstage-plugin-data-refresh-common/internal';
import { useState, type ReactNode } from 'react';
import { SECOND } from '../../format/time';
import { useTranslate } from '../../translation';
import { ActionButton } from '../actions/ActionButton';
import { ConfirmDialog } from '../actions/ConfirmDialog';
import { MuteDialog } from '../actions/MuteDialog';
import { AssigneePicker } from './AssigneePicker';
import styles from './Queue.module.css';

/** A question that is being asked, about the incidents that were chosen when it was opened. */
interface Asking {
  action: 'assign' | 'mute' | 'run';
  about: QueuedIncident[];
}

function AssignDialog(props: {
  question: string;
  onAssign: (api: DataRefreshApi, assignee: string) => Promise<unknown>;
  onClose: () => void;
}): JSX.Element {
  const t = useTranslate();
  const [assignee, setAssignee] = useState(ME);
  return (
    <ConfirmDialog
      question={props.question}
      confirmLabel={t('respond.assign')}
      failureTitle={t('respond.failed')}
      onConfirm={api => props.onAssign(api, assignee)}
      onClose={props.onClose}
    >
      <Text as="p">{t('respond.assignExplanation')}</Text>
      <AssigneePicker value={assignee} onChange={setAssignee} />
    </ConfirmDialog>
  );
}

/**
 * Acknowledge, Assign, Mute and Run now, for one incident or many. The dialog and
 * the refusals are apart, so that they outlive buttons that polling removes.
 */
export function useResponses(
  incidents: QueuedIncident[],
  onAnswer?: (result: BulkResult) => void,
): { buttons: ReactNode; dialog: ReactNode; refusals: ReactNode } {
  const t = useTranslate();
  const toasts = useApi(toastApiRef);
  const [asking, setAsking] = useState<Asking>();
  const [refusals, setRefusals] = useState<string[]>([]);

  const about = asking?.about ?? incidents;
  const ids = about.map(({ id }) => id);
  const titleOf = (id: string): string =>
    about.find(each => each.id === id)!.title;
  const nameOf = (some: string[]): { what: string } => ({
    what: t('respond.several', { count: some.length, title: titleOf(some[0]) }),
  });

  async function send(api: DataRefreshApi, body: BulkBody): Promise<void> {
    const result = await api.actOnIncidents(body);
    if (result.done.length > 0) {
      const title = t(`respond.done.${body.action}`, nameOf(result.done));
      toasts.post({ status: 'info', title, timeout: 4 * SECOND });
    }
    setRefusals(
      result.refused.map(({ id, reason }) =>
        t('respond.refusal', { title: titleOf(id), reason }),
      ),
    );
    onAnswer?.(result);
  }

  const asks = (
    action: Asking['action'],
    icon: JSX.Element,
    label: string,
  ): JSX.Element => (
    <Button
      variant="secondary"
      iconStart={icon}
      onPress={() => setAsking({ action, about: incidents })}
    >
      {label}
    </Button>
  );
  const onClose = (): void => setAsking(undefined);
  const dialogs: Record<Asking['action'], () => JSX.Element> = {
    assign: () => (
      <AssignDialog
        question={t('respond.assignQuestion', nameOf(ids))}
        onAssign={(api, assignee) =>
          send(api, { action: 'assign', ids, assignee })
        }
        onClose={onClose}
      />
    ),
    mute: () => (
      <MuteDialog
        question={t('mute.question', { title: nameOf(ids).what })}
        onMute={(api, mute) => send(api, { action: 'mute', ids, ...mute })}
        onClose={onClose}
      />
    ),
    run: () => (
      <ConfirmDialog
        question={t('respond.runQuestion', nameOf(ids))}
        confirmLabel={t('runNow.button')}
        failureTitle={t('runNow.failed')}
        onConfirm={api => send(api, { action: 'run', ids })}
        onClose={onClose}
      >
        <Text as="p">{t('respond.runExplanation')}</Text>
      </ConfirmDialog>
    ),
  };

  return {
    buttons: (
      <>
        {incidents.some(({ acknowledgedAt }) => !acknowledgedAt) && (
          <ActionButton
            iconStart={<RiEyeLine />}
            action={api => send(api, { action: 'acknowledge', ids })}
            failureTitle={t('respond.failed')}
          >
            {t('incident.acknowledge')}
          </ActionButton>
        )}
        {asks('assign', <RiUserLine />, t('respond.assign'))}
        {asks('mute', <RiNotificationOffLine />, t('mute.button'))}
        {incidents.some(({ kind }) => kind !== 'pushed') &&
          asks('run', <RiPlayLine />, t('runNow.button'))}
      </>
    ),
    dialog: asking && dialogs[asking.action](),
    refusals: refusals.length > 0 && (
      <Alert
        role="alert"
        status="warning"
        icon
        title={t('respond.refused', { count: refusals.length })}
        description={<span className={styles.text}>{refusals.join('\n')}</span>}
        customActions={
          <Button variant="tertiary" onPress={() => setRefusals([])}>
            {t('respond.dismiss')}
          </Button>
        }
      />
    ),
  };
}
