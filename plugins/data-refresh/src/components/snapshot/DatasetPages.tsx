import { Button, Flex, NumberField, Text } from '@backstage/ui';
import type { Run } from 'backstage-plugin-data-refresh-common';
import { SNAPSHOT_TIMEOUT, useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { Await } from '../common/loading/Await';
import { DataGrid } from '../common/lists/DataGrid';
import { EmptyState } from '../common/layout/EmptyState';
import { Pager } from '../common/lists/Pager';
import styles from './Snapshot.module.css';

const PAGE_SIZE = 100;

/** Previous and next, and a field that goes straight to any page. */
function Paging(props: {
  page: number;
  totalRows: number;
  turnTo: (page: number) => void;
}): JSX.Element {
  const { page, totalRows, turnTo } = props;
  const t = useTranslate();
  const pages = Math.ceil(totalRows / PAGE_SIZE);
  if (page > pages) {
    return (
      <EmptyState description={t('viewer.pastEnd')}>
        <Button variant="secondary" onPress={() => turnTo(1)}>
          {t('paging.first')}
        </Button>
      </EmptyState>
    );
  }
  return (
    <div className={styles.paging}>
      {pages > 2 && (
        <Flex align="center" gap="2">
          <Text aria-hidden>{t('viewer.page')}</Text>
          <NumberField
            className={styles.page}
            aria-label={t('viewer.page')}
            minValue={1}
            maxValue={pages}
            step={1}
            value={page}
            onChange={typed => turnTo(typed || page)}
          />
          <Text>{t('viewer.pages', { count: pages })}</Text>
        </Flex>
      )}
      <Pager
        pageSize={PAGE_SIZE}
        page={page - 1}
        total={totalRows}
        hasNext={page < pages}
        onPrevious={() => turnTo(page - 1)}
        onNext={() => turnTo(page + 1)}
      />
    </div>
  );
}

export function DatasetPages(props: {
  run: Run;
  dataset: string;
}): JSX.Element {
  const { run, dataset } = props;
  const t = useTranslate();
  const { view, setView } = useView();
  const { page } = view;
  const query = {
    run: run.id,
    limit: PAGE_SIZE,
    offset: (page - 1) * PAGE_SIZE,
  };
  const loaded = useLoaded(
    ['rows', dataset, query],
    api => api.getRows(run.entityRef, dataset, query),
    SNAPSHOT_TIMEOUT,
  );

  return (
    <Await loaded={loaded}>
      {({ columns, rows, totalRows }) => (
        <div>
          <DataGrid
            key={page}
            label={dataset}
            columns={columns}
            rows={rows}
            stale={loaded.isPrevious}
          />
          {totalRows === 0 ? (
            <EmptyState description={t('snapshot.noRows')} />
          ) : (
            <Paging
              page={page}
              totalRows={totalRows}
              // The run goes into the URL too, so that a link keeps its rows.
              turnTo={to =>
                setView({ run: run.id, page: to }, { replace: true })
              }
            />
          )}
        </div>
      )}
    </Await>
  );
}
