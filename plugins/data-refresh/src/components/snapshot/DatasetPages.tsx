import { Flex } from '@backstage/ui';
import {
  formatRowSort,
  parseRowSort,
  type Column,
  type Run,
} from 'backstage-plugin-data-refresh-common/internal';
import { useState } from 'react';
import { SNAPSHOT_TIMEOUT, useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { selectionOf, type View } from '../../view/view';
import { EmptyState } from '../common/layout/EmptyState';
import { DataGrid } from '../common/lists/DataGrid';
import { Await } from '../common/loading/Await';
import { PAGE_SIZE, Paging } from './Paging';
import { RowControls } from './RowControls';

export function DatasetPages(props: {
  run: Run;
  dataset: string;
}): JSX.Element {
  const { run, dataset } = props;
  const t = useTranslate();
  const { view, setView } = useView();
  const { page, rowSort } = view;
  const selection = selectionOf(view);
  const query = {
    run: run.id,
    ...selection,
    limit: PAGE_SIZE,
    offset: (page - 1) * PAGE_SIZE,
  };
  const loaded = useLoaded(
    ['rows', dataset, query],
    api => api.getRows(run.entityRef, dataset, query),
    SNAPSHOT_TIMEOUT,
  );
  // The columns outlive a refused filter, so that another can be made.
  const [columns, setColumns] = useState<Column[]>([]);
  if (loaded.answer && columns.length < loaded.answer.value.columns.length) {
    setColumns(loaded.answer.value.columns);
  }
  // The run goes into the URL too, so that a link keeps its rows.
  const show = (change: Partial<View>): void =>
    setView({ run: run.id, page: 1, ...change }, { replace: true });

  return (
    <Flex direction="column" gap="3">
      <RowControls columns={columns} view={view} onChange={show} />
      <Await loaded={loaded}>
        {({ rows, totalRows }) => (
          <div>
            <DataGrid
              key={page}
              label={dataset}
              columns={columns}
              rows={rows}
              stale={loaded.isPrevious}
              sort={rowSort ? parseRowSort(rowSort) : undefined}
              onSort={sort =>
                show({ rowSort: sort ? formatRowSort(sort) : '' })
              }
            />
            {totalRows === 0 ? (
              <EmptyState
                description={t(
                  selection.filter || selection.search
                    ? 'rows.noMatch'
                    : 'snapshot.noRows',
                )}
              />
            ) : (
              <Paging
                page={page}
                totalRows={totalRows}
                turnTo={to => show({ page: to })}
              />
            )}
          </div>
        )}
      </Await>
    </Flex>
  );
}
