import { Flex } from '@backstage/ui';
import type { DashboardDetail } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { useTranslate } from '../../translation';
import { EmptyState } from '../common/EmptyState';
import { Panel } from '../common/Panel';
import { Keys } from './Keys';
import { ScheduleEditor } from './ScheduleEditor';
import { StateSetting } from './StateSetting';

/** What owners can change without a commit. Everyone else may look. */
export function Settings(props: { dashboard: DashboardDetail }): JSX.Element {
  const { dashboard } = props;
  const { settings } = dashboard;
  const t = useTranslate();
  // The editor stays, unseen, while the definition is invalid, and so do its edits.
  const [lastValid, setLastValid] = useState(settings);
  if (settings && settings !== lastValid) {
    setLastValid(settings);
  }
  return (
    <Flex direction="column" gap="3">
      {lastValid && (
        <div hidden={!settings}>
          <ScheduleEditor dashboard={dashboard} settings={lastValid} />
        </div>
      )}
      {settings ? (
        <StateSetting dashboard={dashboard} state={settings.state} />
      ) : (
        <Panel>
          <EmptyState description={t('settings.invalid')} />
        </Panel>
      )}
      {dashboard.can.manage && <Keys dashboard={dashboard} />}
    </Flex>
  );
}
