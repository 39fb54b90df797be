import { Flex } from '@backstage/ui';
import type {
  Dashboard,
  DashboardSettings,
} from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import { WithRecipients } from '../common/values/Recipient';
import { Override } from './Override';
import { RecipientFields } from './RecipientFields';
import type { RecipientsDraft } from './recipientsDraft';
import styles from './Settings.module.css';
import type { Draft } from './useDraft';

/** The controls for who is told, and the way back to the catalog's choice. */
export function RecipientsPart(props: {
  dashboard: Dashboard;
  settings: DashboardSettings;
  recipients: Draft<RecipientsDraft, string[]>;
}): JSX.Element {
  const { dashboard, settings, recipients } = props;
  const t = useTranslate();
  return (
    <div className={styles.part}>
      <Flex direction="column" gap="4">
        <RecipientFields
          draft={recipients.draft}
          routes={recipients.parsed}
          settings={settings}
          owner={dashboard.owner}
          isDisabled={!dashboard.can.manage}
          onChange={recipients.change}
        />
        <Override
          dashboard={dashboard}
          setting="alerts"
          label={t('settings.recipients.title')}
          override={settings.alertsTo.override}
          catalog={
            <WithRecipients text={settings.alertsTo.catalog.join(', ')} />
          }
          onReverted={recipients.discard}
        />
      </Flex>
    </div>
  );
}
