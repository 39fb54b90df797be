import { Flex } from '@backstage/ui';
import { useTranslate } from '../translation';
import { usePageLink } from '../view/useView';
import { AttentionBand } from './band/AttentionBand';
import { Counters } from './band/Counters';
import { SchedulerCaption } from './band/SchedulerCaption';
import { ConnectionNotice } from './common/loading/ConnectionNotice';
import { EmptyState } from './common/layout/EmptyState';
import { LiveSummary } from './LiveSummary';

/** The band and the counters, from the summary alone. */
export function HomeWidget(): JSX.Element {
  const t = useTranslate();
  const linkTo = usePageLink();
  return (
    <LiveSummary>
      {summary => (
        <Flex direction="column" gap="3">
          <ConnectionNotice />
          {summary.scheduler.delayed && (
            <SchedulerCaption scheduler={summary.scheduler} />
          )}
          {summary.total > 0 ? (
            <>
              <AttentionBand summary={summary} linkTo={linkTo} />
              <Counters summary={summary} linkTo={linkTo} />
            </>
          ) : (
            <EmptyState
              title={t('empty.title')}
              description={t('empty.description')}
            />
          )}
        </Flex>
      )}
    </LiveSummary>
  );
}
