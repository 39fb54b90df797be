import { useEntityRefLink } from '@backstage/plugin-catalog-react';
import { Flex, Link } from '@backstage/ui';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { safeLinks } from '../../format/links';
import { formatCount } from '../../format/numbers';
import { describeStatus, describeWait } from '../../format/runs';
import { useTranslate } from '../../translation';
import { Age } from '../common/Age';
import { EntityName } from '../common/EntityName';
import { Fact, Facts } from '../common/Facts';
import { NextRun } from '../common/NextRun';
import { Note } from '../common/Note';
import { ScheduleText } from '../common/ScheduleText';

/** Who owns a dashboard, where its data comes from, and what happens next. */
export function DashboardFacts({
  dashboard,
}: {
  dashboard: Dashboard;
}): JSX.Element {
  const { owner, schedule, staleAt, verdict, activeRun, served } = dashboard;
  const t = useTranslate();
  const entityLink = useEntityRefLink();
  const links = safeLinks(dashboard.links);
  return (
    <Facts>
      <Fact label={t('filters.owner')}>
        {owner && <EntityName entityRef={owner} />}
      </Fact>
      <Fact label={t('filters.source')}>{dashboard.source}</Fact>
      <Fact label={t('dashboards.schedule')}>
        {schedule && <ScheduleText schedule={schedule} />}
      </Fact>
      <Fact label={t('dashboards.nextRun')}>
        {schedule && <NextRun dashboard={dashboard} />}
      </Fact>
      <Fact label={t('filters.inProgress')}>
        {activeRun && (
          <>
            {describeStatus(activeRun, t)}
            <Note>{describeWait(activeRun, t)}</Note>
          </>
        )}
      </Fact>
      <Fact label={t('reason.staleAt')}>
        {verdict === 'up_to_date' && staleAt && <Age at={staleAt} upcoming />}
      </Fact>
      <Fact label={t('dashboards.rows')}>
        {served && formatCount(served.rows, t)}
      </Fact>
      <Fact label={t('reason.catalog')}>
        <Link href={entityLink(dashboard.entityRef)}>{dashboard.name}</Link>
      </Fact>
      <Fact label={t('reason.links')}>
        {links.length > 0 && (
          <Flex direction="column" align="start" gap="1">
            {links.map(({ url, title }, index) => (
              <Link
                key={index}
                href={url}
                target="_blank"
                rel="noopener noreferrer"
              >
                {title ?? url}
              </Link>
            ))}
          </Flex>
        )}
      </Fact>
    </Facts>
  );
}
