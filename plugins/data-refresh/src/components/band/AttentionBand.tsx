import { Box, Link, Text } from '@backstage/ui';
import type { Dashboard, Summary } from 'backstage-plugin-data-refresh-common';
import {
  describeActivity,
  describeCause,
  describeHaltedUpstream,
  describeTrouble,
  troubleOf,
} from '../../format/dashboards';
import { useTranslate } from '../../translation';
import type { LinkTo } from '../../view/useView';
import { tableOf } from '../../view/view';
import { RunButton } from '../actions/RunNow';
import { DashboardTitle } from '../common/DashboardTitle';
import { DataAge } from '../common/Freshness';
import { Note } from '../common/Note';
import { Status } from '../common/Status';
import { lookOfVerdict } from '../common/VerdictPill';
import { WhyLink } from '../common/WhyLink';
import { AllClear } from './AllClear';
import styles from './AttentionBand.module.css';

function Item(props: { dashboard: Dashboard; linkTo: LinkTo }): JSX.Element {
  const { dashboard } = props;
  const { affects } = dashboard;
  const trouble = troubleOf(dashboard);
  const t = useTranslate();
  return (
    <li className={styles.item}>
      <Status
        look={lookOfVerdict(trouble)}
        label={t(`verdict.${trouble}`)}
        iconOnly
      />
      <div>
        <DashboardTitle {...props} />
        <Note>{dashboard.name}</Note>
      </div>
      <div className={styles.state}>
        <Text>{describeTrouble(dashboard, t)}</Text> <WhyLink {...props} />
        <Note>
          {dashboard.activeRun && describeActivity(dashboard, t)}
          <DataAge dashboard={dashboard} />
          {trouble !== 'upstream_problem' &&
            describeHaltedUpstream(dashboard, t)}
          {affects > 0 && t('band.affects', { count: affects })}
        </Note>
      </div>
      <Text className={styles.cause} variant="body-small" color="secondary">
        {describeCause(dashboard, t)}
      </Text>
      <div className={styles.action}>
        <RunButton dashboard={dashboard} />
      </div>
    </li>
  );
}

/** The dashboards that most need attention, or one line if none does. */
export function AttentionBand(props: {
  summary: Summary;
  linkTo: LinkTo;
  /** Whether the table below starts with these same dashboards. */
  leadsTable?: boolean;
}): JSX.Element {
  const { summary, linkTo, leadsTable } = props;
  const { total, items } = summary.attention;
  const t = useTranslate();
  if (total === 0) {
    return <AllClear summary={summary} linkTo={linkTo} />;
  }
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
          {t('band.heading', { count: total })}
        </Text>
        {leadsTable && (
          <Text variant="body-small">
            {t('band.atTop', { count: items.length })}
          </Text>
        )}
        {total > items.length && (
          <Link href={linkTo(tableOf({ needsAttention: true }))}>
            {t('band.more', { count: total - items.length })}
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
