import {
  ITEM_TYPES,
  type ItemType,
} from 'backstage-plugin-data-refresh-common/internal';
import { countBy } from 'lodash';

/** Such as `2 dashboards, 40 tables and 1 job`. */
export function counted(types: ItemType[]): string {
  const counts = countBy(types);
  return new Intl.ListFormat('en-GB').format(
    ITEM_TYPES.filter(type => counts[type]).map(
      type => `${counts[type]} ${type}${counts[type] === 1 ? '' : 's'}`,
    ),
  );
}
