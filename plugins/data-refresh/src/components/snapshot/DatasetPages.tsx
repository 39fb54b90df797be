import type { Run } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { SNAPSHOT_TIMEOUT, useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { Await } from '../common/Await';
import { DataGrid } from '../common/DataGrid';
import { EmptyState } from '../common/EmptyState';
import { Pager } from '../common/Pager';

const PAGE_SIZE = 100;

export function DatasetPages(props: {
  run: Run;
  dataset: string;
}): JSX.Element {
  const { run, dataset } = props;
  const t = useTranslate();
  const [page, setPage] = useState(0);
  const query = { run: run.id, limit: PAGE_SIZE, offset: page * PAGE_SIZE };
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
            <Pager
              pageSize={PAGE_SIZE}
              page={page}
              total={totalRows}
              hasNext={query.offset + PAGE_SIZE < totalRows}
              onPrevious={() => setPage(page - 1)}
              onNext={() => setPage(page + 1)}
            />
          )}
        </div>
      )}
    </Await>
  );
}
