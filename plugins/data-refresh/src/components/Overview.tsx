import { Card, Flex, Tab, TabList, TabPanel, Tabs } from '@backstage/ui';
import type { Summary } from 'backstage-plugin-data-refresh-common';
import { useScopeNoun } from '../live/scopeNoun';
import { useTranslate } from '../translation';
import { useView } from '../view/useView';
import {
  MAIN_TABS,
  MORE_VIEWS,
  hasFilters,
  leavePage,
  type View,
} from '../view/view';
import { AttentionBand } from './band/AttentionBand';
import { SchedulerCaption } from './band/SchedulerCaption';
import { ConnectionNotice } from './common/loading/ConnectionNotice';
import { EmptyState } from './common/layout/EmptyState';
import { UnresolvedLinks } from './common/status/UnresolvedLinks';
import { DashboardPage } from './dashboard/DashboardPage';
import { DashboardsTab } from './dashboards/DashboardsTab';
import { HistoryTab } from './history/HistoryTab';
import { IncidentsTab } from './incident/IncidentsTab';
import { LiveSummary } from './LiveSummary';
import { MoreTab } from './MoreTab';
import styles from './Overview.module.css';
import { ReliabilityTab } from './reliability/ReliabilityTab';
import { Projects } from './sources/Projects';

const TABS = [...MAIN_TABS, 'more'] as const;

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
  const noun = useScopeNoun();
  const { view, setView, linkTo } = useView();
  const more = MORE_VIEWS.find(id => id === view.tab);
  const selected = more ? 'more' : view.tab;
  const open = (tab: View['tab']): void =>
    setView({ tab, cursor: [], incident: '' });
  const panels: Record<(typeof TABS)[number], JSX.Element> = {
    dashboards: <DashboardsTab entity={entity} />,
    history: <HistoryTab entity={entity} />,
    incidents: <IncidentsTab entity={entity} />,
    reliability: <ReliabilityTab entity={entity} />,
    more: (
      <MoreTab
        chosen={more ?? MORE_VIEWS[0]}
        onChange={open}
        entity={entity}
        admin={summary.admin}
      />
    ),
  };
  return (
    <>
      <AttentionBand
        summary={summary}
        linkTo={linkTo}
        leadsTable={startsWithProblems(view)}
      />
      <Tabs
        selectedKey={selected}
        onSelectionChange={tab => {
          if (tab !== selected) {
            open(MAIN_TABS.find(id => id === tab) ?? MORE_VIEWS[0]);
          }
        }}
      >
        <div className={styles.tabs}>
          <TabList aria-label={t('title')}>
            {TABS.map(id => (
              <Tab key={id} id={id}>
                {t(id === 'dashboards' ? `scope.${noun}.name` : `${id}.tab`)}
              </Tab>
            ))}
          </TabList>
          <SchedulerCaption scheduler={summary.scheduler} />
        </div>
        {TABS.map(id => (
          <TabPanel key={id} id={id} className={styles.panel}>
            {panels[id]}
          </TabPanel>
        ))}
      </Tabs>
    </>
  );
}

interface Props {
  entity?: string;
  /** The entity is itself a dashboard, and so leads with its own page. */
  isDashboard?: boolean;
}

function Content(props: Props & { summary: Summary }): JSX.Element {
  const { summary, entity, isDashboard } = props;
  const t = useTranslate();
  const noun = useScopeNoun();
  const { view, linkTo } = useView();
  const own = isDashboard && !view.related && summary.total > 0 && entity;
  const dashboard = view.dashboard || own;

  if (dashboard) {
    const isOnlyOne = dashboard === own && summary.total === 1;
    const back = {
      label: t(`scope.${noun}.${entity ? 'related' : 'all'}`),
      href: linkTo({
        // An entity's own page is not reached from a list, so it has no place in one.
        ...leavePage(own ? '' : view.back),
        related: Boolean(isDashboard),
      }),
    };
    return (
      <>
        {summary.scheduler.delayed && (
          <SchedulerCaption scheduler={summary.scheduler} />
        )}
        <DashboardPage
          key={dashboard}
          entityRef={dashboard}
          back={isOnlyOne ? undefined : back}
        />
      </>
    );
  }
  return summary.total > 0 ? (
    <BandAndTabs summary={summary} entity={entity} />
  ) : (
    <>
      <Card>
        <EmptyState
          title={t('empty.title')}
          description={t(
            entity ? 'empty.entityDescription' : 'empty.description',
          )}
        />
      </Card>
      {/* A dbt project needs a key before it can bring anything here. */}
      {summary.admin && !entity && <Projects />}
    </>
  );
}

/** The view that the page and the entity tab share. */
export function Overview(props: Props): JSX.Element {
  return (
    <LiveSummary entity={props.entity}>
      {summary => (
        <Flex direction="column" gap="3">
          <ConnectionNotice />
          <UnresolvedLinks links={summary.unresolvedLinks} />
          <Content {...props} summary={summary} />
        </Flex>
      )}
    </LiveSummary>
  );
}
