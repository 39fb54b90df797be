import { parseEntityRef } from '@backstage/catalog-model';
import { useApi } from '@backstage/core-plugin-api';
import { toastApiRef } from '@backstage/frontend-plugin-api';
import { Alert, Button, Flex } from '@backstage/ui';
import {
  followsUpstream,
  type Dashboard,
  type DashboardSettings,
} from 'backstage-plugin-data-refresh-common';
import { useState, type FormEvent } from 'react';
import { dataRefreshApiRef } from '../../api';
import { messageOf } from '../../format/errors';
import { describeSchedule } from '../../format/schedule';
import { SECOND } from '../../format/time';
import { usePolling } from '../../live/Poller';
import { useTranslate } from '../../translation';
import { Note } from '../common/Note';
import { Panel } from '../common/Panel';
import { Override } from './Override';
import { RecipientFields } from './RecipientFields';
import { recipientsDraftOf, routesOf } from './recipientsDraft';
import { draftOf, scheduleOf, type ScheduleKind } from './scheduleDraft';
import { ScheduleFields } from './ScheduleFields';
import { SchedulePreview } from './SchedulePreview';
import styles from './Settings.module.css';
import { useDraft } from './useDraft';

const KINDS: ScheduleKind[] = ['interval', 'daily', 'weekly', 'cron'];

/** When a dashboard refreshes and who is told, applied together. */
export function ScheduleEditor(props: {
  dashboard: Dashboard;
  settings: DashboardSettings;
}): JSX.Element {
  const { dashboard, settings } = props;
  const { entityRef, can } = dashboard;
  const { value, catalog, override } = settings.schedule;
  const t = useTranslate();
  const api = useApi(dataRefreshApiRef);
  const toasts = useApi(toastApiRef);
  const { refresh } = usePolling();
  const [isPending, setPending] = useState(false);
  const [refusal, setRefusal] = useState<string>();

  const schedule = useDraft(
    draftOf(value, catalog, settings.timezone),
    scheduleOf,
  );
  const recipients = useDraft(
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

  const inCatalog = describeSchedule(catalog, t);
  return (
    <Panel
      title={t('settings.title')}
      note={t(can.manage ? 'settings.note' : 'settings.readOnly')}
    >
      <form onSubmit={apply}>
        <div className={styles.part}>
          <Flex direction="column" gap="4">
            <ScheduleFields
              kinds={
                [value, catalog].some(followsUpstream)
                  ? [...KINDS, 'upstream']
                  : KINDS
              }
              draft={schedule.draft}
              problems={schedule.parsed.problems ?? []}
              isDisabled={!can.manage}
              onChange={schedule.change}
            />
            <Override
              dashboard={dashboard}
              setting="schedule"
              label={t('settings.schedule.title')}
              override={override}
              catalog={[inCatalog.words, inCatalog.note]
                .filter(Boolean)
                .join(', ')}
              onReverted={schedule.discard}
            />
          </Flex>
          <SchedulePreview
            schedule={schedule.parsed.value}
            dashboard={dashboard}
          />
        </div>
        <div className={styles.part}>
          <Flex direction="column" gap="4">
            <RecipientFields
              draft={recipients.draft}
              routes={recipients.parsed}
              settings={settings}
              owner={dashboard.owner}
              isDisabled={!can.manage}
              onChange={recipients.change}
            />
            <Override
              dashboard={dashboard}
              setting="alerts"
              label={t('settings.recipients.title')}
              override={settings.alertsTo.override}
              catalog={settings.alertsTo.catalog.join(', ')}
              onReverted={recipients.discard}
            />
          </Flex>
        </div>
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
