import { Card, Flex, Tab, TabList, TabPanel, Tabs } from '@backstage/ui';
import type { Summary } from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../translation';
import { useView } from '../view/useView';
import { hasFilters, type View } from '../view/view';
import { AttentionBand } from './band/AttentionBand';
import { SchedulerCaption } from './band/SchedulerCaption';
import { ConnectionNotice } from './common/ConnectionNotice';
import { EmptyState } from './common/EmptyState';
import { UnresolvedLinks } from './common/UnresolvedLinks';
import { DashboardsTab } from './dashboards/DashboardsTab';
import { DashboardDialog } from './dialogs/DashboardDialog';
import { HistoryTab } from './history/HistoryTab';
import { LiveSummary } from './LiveSummary';
import styles from './Overview.module.css';

function startsWithProblems(view: View): boolean {
  return (
    view.tab === 'dashboards' &&
    view.sort === 'problems' &&
    view.cursor.length === 0 &&
    !hasFilters({ ...view, needsAttention: false })
  );
}

function BandAndTabs(props: {
  summary: Summary;
  entity?: string;
}): JSX.Element {
  const { summary, entity } = props;
  const t = useTranslate();
  const { view, setView, linkTo } = useView();
  return (
    <>
      <AttentionBand
        summary={summary}
        linkTo={linkTo}
        leadsTable={startsWithProblems(view)}
      />
      <Tabs
        selectedKey={view.tab}
        onSelectionChange={tab => {
          if (tab !== view.tab) {
            setView({ tab: tab as View['tab'], cursor: [] });
          }
        }}
      >
        <div className={styles.tabs}>
          <TabList aria-label={t('title')}>
            <Tab id="dashboards">{t('dashboards.tab')}</Tab>
            <Tab id="history">{t('history.tab')}</Tab>
          </TabList>
          <SchedulerCaption scheduler={summary.scheduler} />
        </div>
        <TabPanel id="dashboards" className={styles.panel}>
          <DashboardsTab entity={entity} total={summary.total} />
        </TabPanel>
        <TabPanel id="history" className={styles.panel}>
          <HistoryTab entity={entity} />
        </TabPanel>
      </Tabs>
      {view.open && view.of && (
        <DashboardDialog key={view.of} kind={view.open} entityRef={view.of} />
      )}
    </>
  );
}

/** The view that the page and the entity tab share. */
export function Overview({ entity }: { entity?: string }): JSX.Element {
  const t = useTranslate();
  return (
    <LiveSummary entity={entity}>
      {summary => (
        <Flex direction="column" gap="3">
          <ConnectionNotice />
          <UnresolvedLinks links={summary.unresolvedLinks} />
          {summary.total > 0 ? (
            <BandAndTabs summary={summary} entity={entity} />
          ) : (
            <Card>
              <EmptyState
                title={t('empty.title')}
                description={t(
                  entity ? 'empty.entityDescription' : 'empty.description',
                )}
              />
            </Card>
          )}
        </Flex>
      )}
    </LiveSummary>
  );
}
