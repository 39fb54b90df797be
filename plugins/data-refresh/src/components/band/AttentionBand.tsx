import { Box, Link, Text } from '@backstage/ui';
import type { Dashboard, Summary } from 'backstage-plugin-data-refresh-common';
import {
  describeActivity,
  describeAffected,
  describeCause,
  describeHaltedUpstream,
  describeMaintenance,
  describeTrouble,
  troubleOf,
} from '../../format/dashboards';
import { describeByType } from '../../format/types';
import { useTranslate } from '../../translation';
import type { LinkTo } from '../../view/useView';
import { tableOf } from '../../view/view';
import { RunButton } from '../actions/RunNow';
import { DashboardTitle } from '../common/values/DashboardTitle';
import { DataAge } from '../common/status/Freshness';
import { markersOf } from '../common/status/markers';
import { Note } from '../common/layout/Note';
import { StatusPill } from '../common/status/StatusPill';
import { lookOfVerdict } from '../common/status/looks';
import { WhyLink } from '../common/status/WhyLink';
import { AllClear } from './AllClear';
import styles from './AttentionBand.module.css';
import { LapseBanner } from './LapseBanner';

function Item(props: { dashboard: Dashboard; linkTo: LinkTo }): JSX.Element {
  const { dashboard } = props;
  const { affects } = dashboard;
  const trouble = troubleOf(dashboard);
  const t = useTranslate();
  return (
    <li className={styles.item}>
      <StatusPill
        look={lookOfVerdict(trouble)}
        label={t(`verdict.${trouble}`)}
        iconOnly
      />
      <div>
        <DashboardTitle {...props} />
        <Note>
          {dashboard.type !== 'dashboard' && t(`type.${dashboard.type}`)}
          {dashboard.name}
          {markersOf(dashboard, t)}
        </Note>
      </div>
      <div className={styles.state}>
        <Text>{describeTrouble(dashboard, t)}</Text> <WhyLink {...props} />
        <Note>
          {dashboard.activeRun && describeActivity(dashboard, t)}
          <DataAge dashboard={dashboard} />
          {trouble !== 'upstream_problem' &&
            describeHaltedUpstream(dashboard, t)}
          {affects > 0 && describeAffected(dashboard, t)}
        </Note>
      </div>
      <Text className={styles.cause} variant="body-small" color="secondary">
        {describeCause(dashboard, t)}
      </Text>
      <div className={styles.action}>
        <RunButton dashboard={dashboard} />
      </div>
      {dashboard.maintenance && (
        <div className={styles.maintenance}>
          <Note>{describeMaintenance(dashboard, t)}</Note>
        </div>
      )}
    </li>
  );
}

interface Props {
  summary: Summary;
  linkTo: LinkTo;
  /** Whether the table below starts with these same dashboards. */
  leadsTable?: boolean;
}

function Troubled(props: Props): JSX.Element {
  const { summary, linkTo, leadsTable } = props;
  const { total, items } = summary.attention;
  const t = useTranslate();
  return (
    <Box
      as="section"
      bg="neutral"
      className={styles.band}
      aria-label={t('band.label')}
    >
      <div
        className={styles.heading}
        data-tone={items[0] && lookOfVerdict(troubleOf(items[0])).tone}
      >
        <Text as="h2" weight="bold">
          {t('band.heading', {
            count: total,
            things: describeByType(summary, each => each.attention, t),
          })}
        </Text>
        {leadsTable && (
          <Text variant="body-small">
            {t('band.atTop', { count: items.length })}
          </Text>
        )}
        {total > items.length && (
          <Link href={linkTo(tableOf({ needsAttention: true }))}>
            {t('band.all', { count: total })}
          </Link>
        )}
      </div>
      <ul className={styles.items}>
        {items.map(item => (
          <Item key={item.entityRef} dashboard={item} linkTo={linkTo} />
        ))}
      </ul>
    </Box>
  );
}

/** What most needs attention and what a plan has stopped, or else one line. */
export function AttentionBand(props: Props): JSX.Element {
  const { summary, linkTo } = props;
  const lapses = summary.lapses.filter(({ dashboards }) => dashboards > 0);
  const isLapseAlone =
    lapses.length > 0 && summary.counts.upstream_problem === 0;
  return (
    <>
      {summary.attention.total > 0 ? (
        <Troubled {...props} />
      ) : (
        !isLapseAlone && <AllClear summary={summary} linkTo={linkTo} />
      )}
      {lapses.map(lapse => (
        <LapseBanner key={lapse.plan} lapse={lapse} linkTo={linkTo} />
      ))}
    </>
  );
}
