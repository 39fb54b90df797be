import { Tab, TabList, TabPanel, Tabs } from '@backstage/ui';
import type { DashboardDetail } from 'backstage-plugin-data-refresh-common';
import type { ComponentType } from 'react';
import { useTranslate } from '../../translation';
import { sectionsOf, type Section } from '../../view/sections';
import { useView } from '../../view/useView';
import { pageOf } from '../../view/view';
import { Checks } from '../checks/Checks';
import { Panel } from '../common/layout/Panel';
import { Diagnosis } from '../diagnosis/Diagnosis';
import { Incidents } from '../incident/Incidents';
import { Lineage } from '../lineage/Lineage';
import styles from '../Overview.module.css';
import { Settings } from '../settings/Settings';
import { Snapshot } from '../snapshot/Snapshot';
import pageStyles from './DashboardPage.module.css';
import { History } from './History';
import { Query } from './Query';

interface Props {
  dashboard: DashboardDetail;
}

const CONTENTS: Record<Section, ComponentType<Props>> = {
  checks: Checks,
  lineage: Lineage,
  diagnosis: Diagnosis,
  data: props => (
    <Panel>
      <Snapshot {...props} />
    </Panel>
  ),
  query: props => (
    <Panel>
      <Query {...props} />
    </Panel>
  ),
  history: History,
  incidents: Incidents,
  settings: Settings,
};

/** Scrolls a narrow screen's tabs to the open one. `scrollIntoView` would move the page too. */
function reveal(label: HTMLElement | null): void {
  const strip = label?.closest(`.${pageStyles.tabs}`);
  if (label && strip) {
    strip.scrollLeft = label.parentElement!.offsetLeft - strip.clientWidth / 2;
  }
}

/** The sections of a dashboard's page. Only the open one asks the backend for anything. */
export function Sections({ dashboard }: Props): JSX.Element {
  const t = useTranslate();
  const { view, setView } = useView();
  const sections = sectionsOf(dashboard);
  const section = sections.includes(view.section) ? view.section : sections[0];
  const Content = CONTENTS[section];
  return (
    <Tabs
      selectedKey={section}
      onSelectionChange={chosen => {
        if (chosen !== section) {
          setView(pageOf(view.dashboard, chosen as Section));
        }
      }}
    >
      <div className={pageStyles.tabs}>
        <TabList aria-label={dashboard.title}>
          {sections.map(id => (
            <Tab key={id} id={id}>
              <span ref={id === section ? reveal : undefined}>
                {t(`page.section.${id}`)}
              </span>
            </Tab>
          ))}
        </TabList>
      </div>
      <TabPanel key={section} id={section} className={styles.panel}>
        <Content dashboard={dashboard} />
      </TabPanel>
    </Tabs>
  );
}
