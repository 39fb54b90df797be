import type { Run } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { MINUTE } from '../../format/time';
import { useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { Await } from '../common/Await';
import { EmptyState } from '../common/EmptyState';
import { Pager } from '../common/Pager';
import { DataGrid } from './DataGrid';

const PAGE_SIZE = 100;

/** A large snapshot may first have to be fetched into the backend's cache. */
const TIMEOUT = 2 * MINUTE;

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
    TIMEOUT,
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
