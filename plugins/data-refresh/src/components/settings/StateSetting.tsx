import { Button, Flex, Text } from '@backstage/ui';
import type {
  Dashboard,
  DashboardSettings,
} from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import { useStateActions } from '../actions/useStateActions';
import { Panel } from '../common/layout/Panel';
import { Toolbar } from '../common/layout/Toolbar';
import { Override } from './Override';
import { wordingOf } from './wordingOf';

/** Whether a dashboard is active, paused or archived. */
export function StateSetting(props: {
  dashboard: Dashboard;
  state: DashboardSettings['state'];
}): JSX.Element {
  const { dashboard, state } = props;
  const t = useTranslate();
  const { actions, dialog } = useStateActions(dashboard);
  return (
    <Panel title={t('settings.state.title')}>
      <Toolbar>
        <Flex grow>
          <Text as="p">
            {t(`${wordingOf(dashboard)}.state.${state.value}`)}
          </Text>
        </Flex>
        {actions.map(({ label, onAction }, place) => (
          // By place, so that the keyboard stays put as Pause turns into Resume.
          <Button key={place} variant="secondary" onPress={onAction}>
            {label}
          </Button>
        ))}
      </Toolbar>
      <Override
        dashboard={dashboard}
        setting="state"
        label={t('settings.state.title')}
        override={state.override}
        catalog={t(`settings.state.name.${state.catalog}`)}
      />
      {dialog}
    </Panel>
  );
}
