import { Box, Link, Text } from '@backstage/ui';
import type {
  Reliability,
  ReliabilityFigures,
  ReliabilityItem,
} from 'backstage-plugin-data-refresh-common/internal';
import type { ReactNode } from 'react';
import { formatCount } from '../../format/numbers';
import { formatMonth } from '../../format/reliability';
import { formatElapsed, formatToMinute } from '../../format/time';
import { titleOf } from '../../format/titles';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { pageOf } from '../../view/view';
import { Note } from '../common/layout/Note';
import type { ListColumn } from '../common/lists/ListTable';
import { EntityName } from '../common/values/EntityName';
import { Measure, MEASURES, Objective, Uncounted } from './figures';
import styles from './Report.module.css';
import { ReportTable } from './ReportTable';

/** The report itself, which is all that the page prints. */
export function Report(props: {
  report: Reliability;
  /** What it has been narrowed to, since the controls are not printed. */
  filters: string[];
  stale: boolean;
}): JSX.Element {
  const { month, to, timezone, total, teams, tiers, causes, items } =
    props.report;
  const t = useTranslate();
  const { linkTo } = useView();

  const link = (subject: { entityRef: string; title: string }): ReactNode => (
    <Link href={linkTo(pageOf(subject.entityRef))} weight="bold" standalone>
      {titleOf(subject)}
    </Link>
  );
  const ownerName = (owner: string | null): ReactNode =>
    owner ? <EntityName entityRef={owner} /> : t('reliability.noOwner');
  const withSize = (name: ReactNode, count: number): ReactNode => (
    <>
      {name}
      <Note>{t('reliability.size', { count })}</Note>
    </>
  );
  const figures: ListColumn<ReliabilityFigures>[] = [
    ...MEASURES.map(name => ({
      label: t(`reliability.${name}`),
      cell: (of: ReliabilityFigures) => (
        <Measure of={of} name={name} wording="was" />
      ),
    })),
    { label: t('reliability.notCounted'), cell: of => <Uncounted of={of} /> },
  ];
  const objective: ListColumn<ReliabilityItem> = {
    label: t('reliability.objective.title'),
    cell: of => <Objective of={of} />,
  };

  return (
    <Box bg="neutral" className={styles.report} aria-busy={props.stale}>
      <div>
        <Text as="h2" variant="title-x-small" weight="bold">
          {t('reliability.title', { month: formatMonth(month, t) })}
        </Text>
        <Note>
          {props.filters}
          {t('reliability.size', { count: total.dashboards })}
          {t('reliability.period', { time: formatToMinute(to), timezone })}
        </Note>
        <Note>{t('reliability.explanation')}</Note>
      </div>
      <dl className={styles.totals}>
        {MEASURES.map(name => (
          <div key={name}>
            <dt>{t(`reliability.${name}`)}</dt>
            <dd>
              <Measure of={total} name={name} wording="before" />
            </dd>
          </div>
        ))}
        <div>
          <dt>{t('reliability.notCounted')}</dt>
          <dd>
            <Uncounted of={total} />
          </dd>
        </div>
      </dl>
      <ReportTable
        title={t('reliability.teams')}
        rows={teams}
        columns={[
          {
            label: t('reliability.team'),
            cell: team => withSize(ownerName(team.owner), team.dashboards),
          },
          ...figures,
        ]}
      />
      <ReportTable
        title={t('reliability.tiers')}
        rows={tiers}
        columns={[
          {
            label: t('reliability.tier'),
            cell: ({ tier, dashboards }) =>
              withSize(t('marker.tier', { tier: String(tier) }), dashboards),
          },
          ...figures,
        ]}
      />
      <ReportTable
        title={t('reliability.causes.title')}
        rows={causes}
        columns={[
          {
            label: t('reliability.causes.cause'),
            cell: ({ entityRef, title }) =>
              entityRef && title
                ? link({ entityRef, title })
                : t('reliability.causes.hidden'),
          },
          {
            label: t('reliability.causes.time'),
            cell: cause => formatElapsed(cause.time, t),
          },
          {
            label: t('reliability.causes.reached'),
            cell: cause => formatCount(cause.dashboards, t),
          },
        ]}
      />
      <ReportTable
        title={t('reliability.items')}
        rows={items}
        columns={[
          {
            label: t('reliability.item'),
            cell: item => (
              <>
                {link(item)}
                <Note>
                  {ownerName(item.owner)}
                  {t('marker.tier', { tier: String(item.tier) })}
                </Note>
              </>
            ),
          },
          ...figures,
          ...(items.some(item => item.objective) ? [objective] : []),
        ]}
      />
      {items.length < total.dashboards && (
        <Note>
          {t('reliability.shown', {
            shown: formatCount(items.length, t),
            total: formatCount(total.dashboards, t),
          })}
        </Note>
      )}
    </Box>
  );
}
