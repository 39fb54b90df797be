import { parseEntityRef } from '@backstage/catalog-model';
import { useApi } from '@backstage/core-plugin-api';
import { toastApiRef } from '@backstage/frontend-plugin-api';
import { Alert, Button } from '@backstage/ui';
import type {
  Dashboard,
  DashboardSettings,
} from 'backstage-plugin-data-refresh-common';
import { useState, type FormEvent } from 'react';
import { dataRefreshApiRef } from '../../api';
import { messageOf } from '../../format/errors';
import { SECOND } from '../../format/time';
import { usePolling } from '../../live/Poller';
import { useTranslate } from '../../translation';
import { Note } from '../common/layout/Note';
import { Panel } from '../common/layout/Panel';
import { recipientsDraftOf, routesOf } from './recipientsDraft';
import { RecipientsPart } from './RecipientsPart';
import { draftOf, scheduleOf } from './scheduleDraft';
import { SchedulePart } from './SchedulePart';
import styles from './Settings.module.css';
import { useSettingsEdits } from './SettingsEdits';
import { useDraft } from './useDraft';

/** When a dashboard refreshes and who is told, applied together. */
export function SettingsForm(props: {
  dashboard: Dashboard;
  settings: DashboardSettings;
}): JSX.Element {
  const { dashboard, settings } = props;
  const { entityRef, can } = dashboard;
  const { value, catalog } = settings.schedule;
  const t = useTranslate();
  const api = useApi(dataRefreshApiRef);
  const toasts = useApi(toastApiRef);
  const { refresh } = usePolling();
  const [isPending, setPending] = useState(false);
  const [refusal, setRefusal] = useState<string>();

  const edits = useSettingsEdits();
  const schedule = useDraft(
    edits.schedule,
    draftOf(value, catalog, settings.timezone),
    scheduleOf,
  );
  const recipients = useDraft(
    edits.recipients,
    recipientsDraftOf(settings.alertsTo.value),
    draft => routesOf(draft, parseEntityRef(entityRef).namespace),
  );
  const changed = [schedule, recipients].filter(draft => draft.isChanged);
  const canApply =
    changed.length > 0 && changed.every(({ parsed }) => !parsed.problems);

  function discard(): void {
    schedule.discard();
    recipients.discard();
    setRefusal(undefined);
  }

  async function apply(event: FormEvent): Promise<void> {
    event.preventDefault();
    setPending(true);
    try {
      // What was left alone is left out, and so keeps following the catalog.
      await api.changeSettings(entityRef, {
        ...(schedule.isChanged && { schedule: schedule.parsed.value }),
        ...(recipients.isChanged && {
          alerts: { to: recipients.parsed.value },
        }),
      });
      await refresh();
      discard();
      const title = t('settings.applied');
      toasts.post({ status: 'info', title, timeout: 4 * SECOND });
    } catch (error) {
      setRefusal(messageOf(error));
    }
    setPending(false);
  }

  return (
    <Panel
      title={t('settings.title')}
      note={t(can.manage ? 'settings.note' : 'settings.readOnly')}
    >
      <form onSubmit={apply}>
        {dashboard.deadline === 'schedule' && (
          <SchedulePart {...props} schedule={schedule} />
        )}
        <RecipientsPart {...props} recipients={recipients} />
        {refusal && (
          <Alert
            role="alert"
            status="danger"
            icon
            mb="3"
            title={t('settings.applyFailed')}
            description={refusal}
          />
        )}
        {can.manage && (
          <div className={styles.footer}>
            <Button type="submit" isPending={isPending} isDisabled={!canApply}>
              {t('settings.apply')}
            </Button>
            <Button
              variant="secondary"
              isDisabled={changed.length === 0}
              onPress={discard}
            >
              {t('settings.discard')}
            </Button>
            <Note>{changed.length > 0 && t('settings.unapplied')}</Note>
          </div>
        )}
      </form>
    </Panel>
  );
}
