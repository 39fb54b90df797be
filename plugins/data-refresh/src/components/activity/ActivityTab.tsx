import { Flex, Text } from '@backstage/ui';
import { formatCount, formatSize } from '../../format/numbers';
import { DAY, HOUR } from '../../format/time';
import { useSkew } from '../../live/clock';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import type { Period } from '../../view/view';
import { EmptyState } from '../common/layout/EmptyState';
import { PagedList } from '../common/lists/PagedList';
import { Toolbar } from '../common/layout/Toolbar';
import { ActivityFeed } from './ActivityFeed';
import { ActivityFilters, isNarrowed } from './ActivityFilters';

const PAGE_SIZE = 50;

const LENGTHS = { hour: HOUR, day: DAY, week: 7 * DAY, month: 30 * DAY };

function startOf(period: Period, now: number): string | undefined {
  return period === 'all'
    ? undefined
    : new Date(now - LENGTHS[period]).toISOString();
}

export function ActivityTab({ entity }: { entity?: string }): JSX.Element {
  const t = useTranslate();
  const { view } = useView();
  const skew = useSkew();
  const query = {
    entity,
    kind: view.kind,
    status: view.outcome,
    limit: PAGE_SIZE,
    cursor: view.cursor.at(-1),
  };
  const loaded = usePolled(['activity', query, view.period], api =>
    api.listActivity({
      ...query,
      since: startOf(view.period, Date.now() + skew),
    }),
  );
  const totals = loaded.answer?.value.totals;

  return (
    <Flex direction="column" gap="3">
      <Toolbar>
        <ActivityFilters />
        {totals && (
          <Text as="p" color="secondary" style={{ marginInlineStart: 'auto' }}>
            {t('activity.totals', {
              rows: <Text weight="bold">{formatCount(totals.rows, t)}</Text>,
              size: <Text weight="bold">{formatSize(totals.bytes, t)}</Text>,
            })}
          </Text>
        )}
      </Toolbar>
      <PagedList
        loaded={loaded}
        pageSize={PAGE_SIZE}
        empty={
          <EmptyState
            description={t(
              isNarrowed(view) ? 'activity.noMatch' : 'activity.none',
            )}
          />
        }
      >
        {items => <ActivityFeed entries={items} stale={loaded.isPrevious} />}
      </PagedList>
    </Flex>
  );
}
