import { isUndefined, omitBy } from 'lodash';

/** Reports are merged key by key, so what one does not know must have no key. */
export function withoutUnknowns<T extends object>(value: T): T {
  return omitBy(value, isUndefined) as T;
}
