import { Box, Button, Card } from '@backstage/ui';
import type { Page } from 'backstage-plugin-data-refresh-common';
import { useRef, type ReactNode } from 'react';
import type { Loaded } from '../../../live/useLoaded';
import { useTranslate } from '../../../translation';
import { useView } from '../../../view/useView';
import { Await } from '../loading/Await';
import { Pager } from './Pager';

/** One page of a list that the server pages, with the cursors kept in the URL. */
export function PagedList<T>(props: {
  loaded: Loaded<Page<T>>;
  pageSize: number;
  empty: ReactNode;
  children: (items: T[]) => ReactNode;
}): JSX.Element {
  const { loaded, pageSize, empty, children } = props;
  const t = useTranslate();
  const { view, setView } = useView();
  const { cursor } = view;
  const page = loaded.answer?.value;
  const next = page?.pageInfo.nextCursor;
  const hasItems = Boolean(page?.items.length);

  // A list that has a total is paged by position, so its cursor says where the page starts.
  const offset =
    page?.totalItems === undefined ? undefined : Number(cursor.at(-1) ?? 0);
  const neighbours = {
    previous:
      offset !== undefined && offset > pageSize
        ? [String(offset - pageSize)]
        : cursor.slice(0, -1),
    next: next && (offset === undefined ? [...cursor, next] : [next]),
  };

  const top = useRef<HTMLDivElement>(null);
  const turnTo = (cursors: string[]): void => {
    setView({ cursor: cursors });
    top.current?.scrollIntoView();
  };

  return (
    <div ref={top}>
      <Await loaded={loaded}>
        {({ items }) => (
          <Card style={{ padding: 0 }}>
            {hasItems ? children(items) : empty}
          </Card>
        )}
      </Await>
      {hasItems && (next || cursor.length > 0) && (
        <Pager
          pageSize={pageSize}
          page={offset === undefined ? cursor.length : offset / pageSize}
          total={page?.totalItems}
          hasNext={Boolean(next)}
          onPrevious={() => turnTo(neighbours.previous)}
          onNext={() => {
            if (neighbours.next && !loaded.isPrevious) {
              turnTo(neighbours.next);
            }
          }}
        />
      )}
      {!hasItems && cursor.length > 0 && (
        <Box mt="3">
          <Button variant="secondary" onPress={() => turnTo([])}>
            {t('paging.first')}
          </Button>
        </Box>
      )}
    </div>
  );
}
