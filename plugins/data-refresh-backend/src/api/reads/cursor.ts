import { InputError } from '@backstage/errors';
import type { Page } from 'backstage-plugin-data-refresh-common';
import type { Range } from '../../platform/database/clauses';

/** The number in a cursor or a run id, or undefined if it holds none. */
export function parseId(text: string): number | undefined {
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

function parseCursor(cursor: string | undefined): number | undefined {
  const position = cursor === undefined ? undefined : parseId(cursor);
  if (cursor !== undefined && position === undefined) {
    throw new InputError('cursor: Expected the pageInfo.nextCursor of a page.');
  }
  return position;
}

/** One page of a list that is ordered by id, newest first. */
export async function pageBelow<T extends { id: string | number }>(
  { cursor, limit }: { cursor?: string; limit: number },
  find: (range: Range) => Promise<T[]>,
): Promise<Page<T>> {
  const found = await find({ before: parseCursor(cursor), limit: limit + 1 });
  const nextCursor =
    found.length > limit ? String(found[limit - 1].id) : undefined;
  return { items: found.slice(0, limit), pageInfo: { nextCursor } };
}

/** One page of a list that is paged by position. `first` gives the list's first `count` items. */
export function pageAt<T>(
  { cursor, limit }: { cursor?: string; limit: number },
  totalItems: number,
  first: (count: number) => T[],
): Page<T> & { totalItems: number } {
  const offset = parseCursor(cursor) ?? 0;
  const next = offset + limit;
  const nextCursor = next < totalItems ? String(next) : undefined;
  return {
    items: first(next).slice(offset, next),
    totalItems,
    pageInfo: { nextCursor },
  };
}
