import type { Page, PageQuery } from 'backstage-plugin-data-refresh-common';

const PAGE_SIZE = 500;

/** Reads a list page by page, up to `limit` items. */
export async function collect<T>(
  read: (query: PageQuery) => Promise<Page<T>>,
  limit = Infinity,
): Promise<T[]> {
  const items: T[] = [];
  let cursor: string | undefined;
  do {
    const page = await read({
      cursor,
      limit: Math.min(PAGE_SIZE, limit - items.length),
    });
    items.push(...page.items);
    cursor = page.pageInfo.nextCursor;
  } while (cursor && items.length < limit);
  return items;
}
