import { Flex } from '@backstage/ui';
import type { DashboardDetail } from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import { EmptyState } from '../common/layout/EmptyState';
import { Panel } from '../common/layout/Panel';
import { Keys } from './Keys';
import { SettingsForm } from './SettingsForm';
import { StateSetting } from './StateSetting';

/** What owners can change without a commit. Everyone else may look. */
export function Settings(props: { dashboard: DashboardDetail }): JSX.Element {
  const { dashboard } = props;
  const { settings } = dashboard;
  const t = useTranslate();

  return (
    <Flex direction="column" gap="3">
      {settings ? (
        <>
          <SettingsForm dashboard={dashboard} settings={settings} />
          <StateSetting dashboard={dashboard} state={settings.state} />
        </>
      ) : (
        <Panel>
          <EmptyState description={t('settings.invalid')} />
        </Panel>
      )}
      {dashboard.can.manage && <Keys dashboard={dashboard} />}
    </Flex>
  );
}
