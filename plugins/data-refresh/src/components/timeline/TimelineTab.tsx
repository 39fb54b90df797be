import type { ReactNode } from 'react';
import { zoomed } from '../../format/timeline';
import { useConnection } from '../../live/useConnection';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { ZOOMS } from '../../view/view';
import { EmptyState } from '../common/layout/EmptyState';
import { PagedList } from '../common/lists/PagedList';
import { SearchBox } from '../common/inputs/SearchBox';
import { SegmentedControl } from '../common/inputs/SegmentedControl';
import { Toolbar } from '../common/layout/Toolbar';
import { Lanes } from './Lanes';
import { Legend } from './Legend';
import styles from './Timeline.module.css';

const PAGE_SIZE = 25;

/** Drains the green from every bar at once, without drawing the bars again. */
function Frame({ children }: { children: ReactNode }): JSX.Element {
  return (
    <div className={styles.timeline} data-confirmed={useConnection().confirmed}>
      {children}
    </div>
  );
}

export function TimelineTab({ entity }: { entity?: string }): JSX.Element {
  const t = useTranslate();
  const { view, setView, narrow } = useView();
  const query = {
    entity,
    search: view.search.trim() || undefined,
    limit: PAGE_SIZE,
    cursor: view.cursor.at(-1),
  };
  const loaded = usePolled(['timeline', query], api => api.getTimeline(query));
  const timeline = loaded.answer && zoomed(loaded.answer.value, view.zoom);

  return (
    <Frame>
      <Toolbar>
        <SearchBox
          value={view.search}
          onChange={search => narrow({ search })}
        />
        <SegmentedControl
          label={t('timeline.zoom.label')}
          values={ZOOMS}
          chosen={view.zoom}
          labelOf={zoom => t(`timeline.zoom.${zoom}`)}
          onChange={zoom => setView({ zoom }, { replace: true })}
        />
        <Legend />
      </Toolbar>
      <PagedList
        loaded={loaded}
        pageSize={PAGE_SIZE}
        empty={<EmptyState description={t('dashboards.noMatch')} />}
      >
        {() =>
          timeline && <Lanes timeline={timeline} stale={loaded.isPrevious} />
        }
      </PagedList>
    </Frame>
  );
}
