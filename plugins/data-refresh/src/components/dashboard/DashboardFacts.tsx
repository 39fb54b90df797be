import { useEntityRefLink } from '@backstage/plugin-catalog-react';
import { Flex, Link } from '@backstage/ui';
import {
  DEFAULT_TIER,
  type DashboardDetail,
} from 'backstage-plugin-data-refresh-common/internal';
import { knownScheduleOf, rowsOf } from '../../format/dashboards';
import { safeLinks } from '../../format/links';
import { formatCount } from '../../format/numbers';
import { useTranslate } from '../../translation';
import { usePageLink } from '../../view/useView';
import { tableOf } from '../../view/view';
import { Age } from '../common/values/Age';
import { EntityName } from '../common/values/EntityName';
import { Fact, Facts } from '../common/layout/Facts';
import { NextRun } from '../common/values/NextRun';
import { ScheduleText } from '../common/values/ScheduleText';

function formatValue(value: unknown): string {
  return [value]
    .flat()
    .map(part => (typeof part === 'string' ? part : JSON.stringify(part)))
    .join(', ');
}

/** What belongs to the dashboard and not to a run, and so holds still during one. */
export function DashboardFacts({
  dashboard,
}: {
  dashboard: DashboardDetail;
}): JSX.Element {
  const { owner, staleAt, verdict, lastSuccessAt, type, project } = dashboard;
  const { tier, ownTier, runbook } = dashboard;
  const schedule = knownScheduleOf(dashboard);
  const rows = rowsOf(dashboard);
  const target = Object.entries(dashboard.target ?? {});
  const t = useTranslate();
  const linkTo = usePageLink();
  const entityLink = useEntityRefLink();
  const links = safeLinks(dashboard.links);
  return (
    <>
      {dashboard.deadline !== 'upstream' && (schedule || lastSuccessAt) && (
        <Facts>
          <Fact label={t('dashboards.schedule')}>
            {schedule && <ScheduleText schedule={schedule} />}
          </Fact>
          <Fact label={t('page.facts.lastRefresh')}>
            {lastSuccessAt && <Age at={lastSuccessAt} />}
          </Fact>
          <Fact label={t('dashboards.nextRun')}>
            {schedule === 'manual'
              ? t('page.facts.manual')
              : schedule && <NextRun dashboard={dashboard} />}
          </Fact>
          <Fact label={t('reason.staleAt')}>
            {verdict === 'up_to_date' && staleAt && (
              <Age at={staleAt} upcoming />
            )}
          </Fact>
          <Fact label={t('dashboards.rows')}>
            {rows !== null && formatCount(rows, t)}
          </Fact>
        </Facts>
      )}
      <Facts>
        <Fact label={t('filters.owner')}>
          {owner && <EntityName entityRef={owner} />}
        </Fact>
        <Fact label={t('page.facts.tier')}>
          {tier === ownTier
            ? tier !== DEFAULT_TIER && String(tier)
            : t('page.facts.passedTier', { tier: String(tier) })}
        </Fact>
        <Fact label={t('page.facts.runbook')}>
          {runbook && (
            <Link href={runbook} target="_blank" rel="noopener noreferrer">
              {new URL(runbook).host}
            </Link>
          )}
        </Fact>
        <Fact label={t('filters.type')}>
          {type !== 'dashboard' && t(`type.${type}`)}
        </Fact>
        <Fact label={t('filters.project')}>
          {project && (
            <Link href={linkTo(tableOf({ project: [project] }))}>
              {project}
            </Link>
          )}
        </Fact>
        <Fact label={t('page.facts.tags')}>{dashboard.tags.join(', ')}</Fact>
        <Fact label={t('filters.source')}>{!project && dashboard.source}</Fact>
        <Fact label={t('page.facts.target')}>
          {target.length > 0 &&
            target.map(([key, value]) => (
              <div key={key}>{`${key}: ${formatValue(value)}`}</div>
            ))}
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
    </>
  );
}
