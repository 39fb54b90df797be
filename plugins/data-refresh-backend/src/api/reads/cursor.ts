import { InputError } from '@backstage/errors';
import type { Page } from 'backstage-plugin-data-refresh-common';

/** The number in a cursor or a run id, or undefined if it holds none. */
export function parseId(text: string): number | undefined {
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

export function parseCursor(cursor: string | undefined): number | undefined {
  const position = cursor === undefined ? undefined : parseId(cursor);
  if (cursor !== undefined && position === undefined) {
    throw new InputError('cursor: Expected the pageInfo.nextCursor of a page.');
  }
  return position;
}

/** One page of a list that is ordered by id, newest first. */
export async function pageBelow<T extends { id: string | number }>(
  { cursor, limit }: { cursor?: string; limit: number },
  find: (range: { before?: number; limit: number }) => Promise<T[]>,
): Promise<Page<T>> {
  const found = await find({ before: parseCursor(cursor), limit: limit + 1 });
  const nextCursor =
    found.length > limit ? String(found[limit - 1].id) : undefined;
  return { items: found.slice(0, limit), pageInfo: { nextCursor } };
}
