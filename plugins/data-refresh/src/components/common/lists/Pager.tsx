import { TablePagination } from '@backstage/ui';
import { useTranslate } from '../../../translation';

/** Previous and next, with the range on screen when the total is known. */
export function Pager(props: {
  pageSize: number;
  /** Counted from zero. It has a fraction if the rows start inside a page. */
  page: number;
  total?: number;
  hasNext: boolean;
  onPrevious: () => void;
  onNext: () => void;
}): JSX.Element {
  const { pageSize, page, total } = props;
  const t = useTranslate();
  const offset = Math.round(page * pageSize);
  return (
    <TablePagination
      pageSize={pageSize}
      pageSizeOptions={[pageSize]}
      showPageSizeOptions={false}
      totalCount={total}
      hasPreviousPage={page > 0}
      hasNextPage={props.hasNext}
      onPreviousPage={props.onPrevious}
      onNextPage={props.onNext}
      getLabel={({ totalCount = 0 }) =>
        t('paging.range', {
          from: offset + 1,
          to: Math.min(offset + pageSize, totalCount),
          total: totalCount,
        })
      }
    />
  );
}
