import {
  ITEM_TYPES,
  type Summary,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Translate } from '../translation';

/** Such as "A, B and C". */
export function formatList(parts: string[], t: Translate): string {
  return new Intl.ListFormat(t('locale')).format(parts);
}

/** One of the summary's counts by type, such as "2 dashboards and 1 table". */
export function describeByType(
  { types }: Summary,
  countOf: (ofType: Summary['types']['table']) => number,
  t: Translate,
): string {
  return formatList(
    ITEM_TYPES.filter(type => countOf(types[type]) > 0).map(type =>
      t(`counted.${type}`, { count: countOf(types[type]) }),
    ),
    t,
  );
}
