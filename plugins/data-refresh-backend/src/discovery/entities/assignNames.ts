import { ANNOTATION_LOCATION } from '@backstage/catalog-model';
import { sortBy } from 'lodash';
import type { GetEntities } from '../../catalog/catalogQuery';
import { locationOf } from '../Project';
import type { ItemRecord } from '../records';
import { candidateNames, refOf } from './names';

/**
 * Names the entities of some of a project's items. A name stays, unless a
 * written entity took it before ours reached the catalog.
 */
export async function assignNames(
  getEntities: GetEntities,
  project: string,
  rows: ItemRecord[],
  kept: ReadonlySet<ItemRecord>,
): Promise<Map<ItemRecord, string>> {
  const names = new Map(
    rows.flatMap(row => (row.name === null ? [] : [[row, row.name] as const])),
  );
  const used = new Set(names.values());
  const candidates = new Map(
    // Of two that want one name, the project's own table gets it.
    sortBy(
      rows.filter(row => kept.has(row) && !row.declaredHash && !row.claim),
      ({ item }) => !!item.onlyIfRead,
      ({ item }) => item.type !== 'table',
      'itemId',
    ).map(row => [
      row,
      [...(row.name ? [row.name] : []), ...candidateNames(row.item)],
    ]),
  );

  while (candidates.size > 0) {
    const wishes = [...candidates].map(([row, left]) => ({
      row,
      name: left.shift()!,
      isLast: left.length === 0,
    }));
    const holders = await getEntities(
      wishes.map(({ name }) => refOf(project, name)),
      ['kind', `metadata.annotations.${ANNOTATION_LOCATION}`],
    );
    wishes.forEach(({ row, name, isLast }, index) => {
      const holder = holders[index];
      const isFree =
        (name === row.name || !used.has(name)) &&
        (!holder ||
          holder.metadata?.annotations?.[ANNOTATION_LOCATION] ===
            locationOf(project));
      if (isFree || isLast) {
        names.set(row, name);
        used.add(name);
        candidates.delete(row);
      }
    });
  }
  return names;
}
