import { Flex, Text } from '@backstage/ui';
import type { DashboardDetail } from 'backstage-plugin-data-refresh-common';
import { useEffect, useRef, type ReactNode } from 'react';
import { titleOf } from '../../format/titles';
import { useView } from '../../view/useView';
import { CheckStatusButton } from '../actions/CheckStatusButton';
import { DismissButton } from '../actions/DismissButton';
import { FollowButton } from '../actions/FollowButton';
import { PublishAnywayButton, RunButton } from '../actions/RunNow';
import { Freshness } from '../common/status/Freshness';
import { Panel } from '../common/layout/Panel';
import { Toolbar } from '../common/layout/Toolbar';
import { StatePill } from '../common/status/StatePill';
import { VerdictPill } from '../common/status/VerdictPill';
import { MuteNotice } from '../incident/MuteNotice';
import { MaintenanceNotice } from '../maintenance/MaintenanceNotice';
import { PlanMaintenance } from '../maintenance/PlanMaintenance';
import { VerdictStrip } from '../reliability/VerdictStrip';
import { DashboardFacts } from './DashboardFacts';
import styles from './DashboardPage.module.css';
import { FirstReportNotice } from './FirstReportNotice';
import { OutdatedNotice } from './OutdatedNotice';
import { Reason } from './Reason';

/** The answer to "can I trust these numbers now, and if not, why?". */
export function Headline(props: {
  dashboard: DashboardDetail;
  action: ReactNode;
}): JSX.Element {
  const { dashboard } = props;
  const heading = useRef<HTMLHeadingElement>(null);
  const cameByLink = useRef(Boolean(useView().view.dashboard));
  // The link that led here is gone, and the keyboard's place with it.
  useEffect(() => {
    if (cameByLink.current) {
      heading.current?.focus();
    }
  }, []);

  return (
    <Panel>
      <div className={styles.headline}>
        <Flex direction="column" gap="2">
          <Text
            as="h2"
            ref={heading}
            tabIndex={-1}
            variant="title-small"
            weight="bold"
          >
            {titleOf(dashboard)}
          </Text>
          <Toolbar>
            <VerdictPill verdict={dashboard.verdict} />
            <StatePill dashboard={dashboard} />
            <Freshness dashboard={dashboard} />
          </Toolbar>
        </Flex>
        <Toolbar>
          <FollowButton entityRef={dashboard.entityRef} />
          {dashboard.can.run && <PlanMaintenance dashboard={dashboard} />}
          {props.action}
          <DismissButton dashboard={dashboard} />
          <CheckStatusButton dashboard={dashboard} />
          <PublishAnywayButton dashboard={dashboard} />
          {!dashboard.activeRun && (
            <RunButton dashboard={dashboard} variant="primary" />
          )}
        </Toolbar>
      </div>
      <Reason dashboard={dashboard} />
      {dashboard.maintenance && (
        <MaintenanceNotice maintenance={dashboard.maintenance} />
      )}
      {dashboard.mute && <MuteNotice mute={dashboard.mute} />}
      <FirstReportNotice dashboard={dashboard} />
      <OutdatedNotice dashboard={dashboard} />
      <DashboardFacts dashboard={dashboard} />
      <VerdictStrip dashboard={dashboard} />
    </Panel>
  );
}
