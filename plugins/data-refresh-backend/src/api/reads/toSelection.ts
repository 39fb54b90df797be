import { InputError } from '@backstage/errors';
import {
  parseRowFilter,
  parseRowSort,
  unknownName,
  type Column,
  type RowSelection,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Selection } from '../../query/engine/Engine';

/** Reads the parameters that choose rows, and spells each column as the dataset does. */
export function toSelection(
  { sort = [], filter = [], search = '' }: RowSelection,
  columns: Column[],
): Selection | undefined {
  const names = columns.map(({ name }) => name);
  const resolve = <T extends { column: string }>(term: T): T => {
    const column = names.find(
      name => name.toLowerCase() === term.column.toLowerCase(),
    );
    if (column === undefined) {
      throw new InputError(unknownName('column', term.column, names));
    }
    return { ...term, column };
  };
  return sort.length > 0 || filter.length > 0 || search.trim()
    ? {
        sort: sort.map(parseRowSort).map(resolve),
        filters: filter
          .flatMap(text => parseRowFilter(text) ?? [])
          .map(resolve),
        search: search.trim(),
      }
    : undefined;
}
