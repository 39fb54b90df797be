import { Alert, Button, Skeleton } from '@backstage/ui';
import type {
  Dashboard,
  Lineage as Answer,
} from 'backstage-plugin-data-refresh-common';
import { useMemo, useState } from 'react';
import { searchFor } from '../../format/search';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { SearchBox } from '../common/inputs/SearchBox';
import { EmptyState } from '../common/layout/EmptyState';
import { Note } from '../common/layout/Note';
import { Panel } from '../common/layout/Panel';
import { Toolbar } from '../common/layout/Toolbar';
import { Await } from '../common/loading/Await';
import { lazyComponent } from '../common/loading/lazyComponent';
import { excerptOf } from './excerptOf';
import styles from './Lineage.module.css';
import { NodeList } from './NodeList';
import { gapsOf } from './NodeParts';

const LARGEST_SCALE = 4;

const Graph = lazyComponent(
  () => import('./Graph').then(m => m.Graph),
  <Skeleton width="100%" height="100%" />,
);

function Relatives({ lineage }: { lineage: Answer }): JSX.Element {
  const { nodes } = lineage;
  const t = useTranslate();
  const [search, setSearch] = useState('');
  const [scale, setScale] = useState(1);
  const found = useMemo(() => {
    const isFound = searchFor(search);
    return search.trim()
      ? nodes.filter(
          ({ entityRef, title }) =>
            entityRef &&
            isFound(`${title ?? ''} ${entityRef.replace(/^.*:/, '')}`),
        )
      : undefined;
  }, [nodes, search]);
  const excerpt = useMemo(
    () => excerptOf(lineage, scale, found),
    [lineage, scale, found],
  );
  const listed = found ?? nodes.slice(1);
  const drawn = new Set(excerpt.nodes.map(({ id }) => id));
  const isPartial = listed.some(({ id }) => !drawn.has(id));
  const countOn = (side: string): number =>
    nodes.filter(node => node.side === side).length;

  return (
    <>
      <Toolbar>
        <SearchBox value={search} onChange={setSearch} />
        <div role="status">
          <Note>
            {t('lineage.counts', {
              upstream: countOn('upstream'),
              downstream: countOn('downstream'),
            })}
            {found && t('lineage.found', { count: found.length })}
            {isPartial && t('lineage.drawn', { count: drawn.size })}
          </Note>
        </div>
        {isPartial && (
          <Button
            variant="secondary"
            onPress={() => setScale(scale < LARGEST_SCALE ? scale * 2 : 1)}
          >
            {t(
              scale < LARGEST_SCALE ? 'lineage.drawMore' : 'lineage.drawFewer',
            )}
          </Button>
        )}
      </Toolbar>
      <div className={styles.graph}>
        <Graph excerpt={excerpt} />
      </div>
      <Note>
        {t('lineage.hint')}
        {excerpt.edges.some(({ direct }) => !direct) && t('lineage.dashed')}
      </Note>
      {listed.length > 0 && <NodeList key={search} nodes={listed} />}
    </>
  );
}

/** What a dashboard, table or job reads and what reads it, as a picture and as a list. */
export function Lineage({ dashboard }: { dashboard: Dashboard }): JSX.Element {
  const { entityRef } = dashboard;
  const t = useTranslate();
  const loaded = usePolled(['lineage', entityRef], api =>
    api.getLineage(entityRef),
  );
  return (
    <Await loaded={loaded}>
      {lineage => {
        const gaps = gapsOf(lineage.nodes[0], t);
        return (
          <Panel>
            {gaps.length > 0 && (
              <Alert
                status="warning"
                icon
                title={t('lineage.gaps')}
                description={gaps.join(' ')}
              />
            )}
            {lineage.nodes.length > 1 ? (
              <Relatives lineage={lineage} />
            ) : (
              <EmptyState description={t('lineage.none')} />
            )}
          </Panel>
        );
      }}
    </Await>
  );
}
