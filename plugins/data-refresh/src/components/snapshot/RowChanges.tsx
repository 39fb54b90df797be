import { Flex, Text } from '@backstage/ui';
import type { Comparison } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { SNAPSHOT_TIMEOUT, useLoaded, type Loaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { DataGrid } from '../common/lists/DataGrid';
import { Await } from '../common/loading/Await';
import { PAGE_SIZE, Paging } from './Paging';

/** One dataset in two runs. */
export interface Compared {
  entityRef: string;
  dataset: string;
  from: string;
  to: string;
}

export function useComparison(
  compared: Compared,
  page: number = 1,
  /** A page that needs no request. */
  known?: Comparison,
): Loaded<Comparison> {
  const { entityRef, dataset, from, to } = compared;
  const query = { from, to, limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE };
  return useLoaded(
    ['comparison', dataset, query, Boolean(known)],
    async api => known ?? api.compare(entityRef, dataset, query),
    SNAPSHOT_TIMEOUT,
  );
}

/** The rows of a comparison that changed in one way, with pages of their own. */
export function RowChanges(props: {
  kind: 'changed' | 'added' | 'removed';
  compared: Compared;
  firstPage: Comparison;
}): JSX.Element | null {
  const { kind, compared, firstPage } = props;
  const t = useTranslate();
  const [page, setPage] = useState(1);
  const loaded = useComparison(
    compared,
    page,
    page === 1 ? firstPage : undefined,
  );
  const total = firstPage[kind]?.total;
  if (!total) {
    return null;
  }
  const title = t(`compare.${kind}`, { count: total });
  return (
    <Flex direction="column" gap="2">
      <Text as="h4" weight="bold">
        {title}
      </Text>
      <div>
        <Await loaded={loaded}>
          {comparison => {
            const changed = comparison.changed?.rows ?? [];
            const grid =
              kind === 'changed'
                ? {
                    rows: changed.map(({ after }) => after),
                    before: changed.map(({ before }) => before),
                  }
                : { rows: comparison[kind].rows };
            return (
              <DataGrid
                key={page}
                label={title}
                columns={comparison.columns.shared}
                stale={loaded.isPrevious}
                {...grid}
              />
            );
          }}
        </Await>
        {total > PAGE_SIZE && (
          <Paging page={page} totalRows={total} turnTo={setPage} />
        )}
      </div>
    </Flex>
  );
}
