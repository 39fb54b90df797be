import { InputError } from '@backstage/errors';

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
