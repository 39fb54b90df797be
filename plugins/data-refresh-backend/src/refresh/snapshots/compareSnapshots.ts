import type {
  Column,
  Comparison,
  DatasetChange,
} from 'backstage-plugin-data-refresh-common/internal';
import { differenceBy } from 'lodash';
import { isSame } from './compare';
import type { Snapshot } from './Snapshot';

export function compareColumns(
  from: Column[],
  to: Column[],
): Comparison['columns'] {
  const before = new Map(from.map(({ name, type }) => [name, type]));
  const shared = to.filter(({ name }) => before.has(name));
  return {
    added: differenceBy(to, from, 'name'),
    removed: differenceBy(from, to, 'name'),
    retyped: shared
      .filter(({ name, type }) => before.get(name) !== type)
      .map(({ name, type }) => ({ name, from: before.get(name)!, to: type })),
    shared,
  };
}

/** What became of each dataset of two runs. It reads no rows. */
export function compareSnapshots(
  from: Snapshot[],
  to: Snapshot[],
): { name: string; change: DatasetChange }[] {
  const changeOf = (now: Snapshot): DatasetChange => {
    const before = from.find(({ dataset }) => dataset === now.dataset);
    if (!before) {
      return 'added';
    }
    return isSame(now, before) ? 'same' : 'changed';
  };
  return [
    ...to.map(each => ({ name: each.dataset, change: changeOf(each) })),
    ...differenceBy(from, to, 'dataset').map(({ dataset }) => ({
      name: dataset,
      change: 'removed' as const,
    })),
  ];
}
