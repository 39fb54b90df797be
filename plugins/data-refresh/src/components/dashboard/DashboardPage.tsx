import { Link } from '@backstage/ui';
import { RiArrowLeftLine } from '@remixicon/react';
import type { DashboardDetail } from 'backstage-plugin-data-refresh-common';
import { useDashboard } from '../../live/useDashboard';
import { useMute } from '../actions/useMute';
import { Await } from '../common/loading/Await';
import { OpenIncidents } from '../incident/OpenIncidents';
import { RunPanel } from '../run/RunPanel';
import { SettingsEditsProvider } from '../settings/SettingsEdits';
import styles from './DashboardPage.module.css';
import { Headline } from './Headline';
import { Sections } from './Sections';

function Content(props: {
  dashboard: DashboardDetail;
  seenAt: number;
}): JSX.Element {
  const { dashboard, seenAt } = props;
  const mute = useMute(dashboard);
  const hasIncident = dashboard.openIncidents > 0;
  return (
    <>
      <RunPanel dashboard={dashboard} seenAt={seenAt} />
      <Headline dashboard={dashboard} action={!hasIncident && mute.button} />
      {hasIncident && (
        <OpenIncidents dashboard={dashboard} muteButton={mute.button} />
      )}
      <SettingsEditsProvider>
        <Sections dashboard={dashboard} />
      </SettingsEditsProvider>
      {mute.dialog}
    </>
  );
}

/** One dashboard: what every visitor must see, and under it the sections. */
export function DashboardPage(props: {
  entityRef: string;
  back?: { label: string; href: string };
}): JSX.Element {
  const { entityRef, back } = props;
  const loaded = useDashboard(entityRef);
  return (
    <>
      {back && (
        <Link
          className={styles.back}
          href={back.href}
          color="secondary"
          standalone
        >
          <RiArrowLeftLine size={16} aria-hidden />
          {back.label}
        </Link>
      )}
      <Await loaded={loaded}>
        {dashboard => <Content dashboard={dashboard} seenAt={loaded.seenAt} />}
      </Await>
    </>
  );
}
