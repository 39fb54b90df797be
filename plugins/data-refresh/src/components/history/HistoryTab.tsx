import { Flex } from '@backstage/ui';
import { useView } from '../../view/useView';
import { Toolbar } from '../common/layout/Toolbar';
import { DashboardPicker } from './DashboardPicker';
import { RunFeed, RunFeedFilter } from './RunFeed';
import { TrackRecord } from './TrackRecord';

export function HistoryTab({ entity }: { entity?: string }): JSX.Element {
  const { of } = useView().view;
  return (
    <Flex direction="column" gap="3">
      <Toolbar>
        <DashboardPicker entity={entity} />
        <RunFeedFilter />
      </Toolbar>
      {of && <TrackRecord key={of} entityRef={of} />}
      <RunFeed entity={entity} dashboard={of} />
    </Flex>
  );
}
