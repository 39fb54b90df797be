import { isEqual, sumBy } from 'lodash';
import type { StoredDataset } from './Snapshot';

export interface Comparison {
  noChange: boolean | null;
  rowDelta: number | null;
  warnings: string[];
}

type Content = Pick<StoredDataset, 'rows' | 'fingerprint' | 'columns'>;

export function isSame(now: Content, before?: Content): boolean {
  return (
    now.rows === before?.rows &&
    now.fingerprint === before.fingerprint &&
    isEqual(now.columns, before.columns)
  );
}

function warningsOf(now: StoredDataset, before?: StoredDataset): string[] {
  const warnings: string[] = [];
  if (now.rows === 0 && before && before.rows > 0) {
    warnings.push(`Dataset "${now.dataset}" is empty, and was not before.`);
  }
  const types = new Map(before?.columns.map(({ name, type }) => [name, type]));
  for (const { name, type } of now.columns) {
    const was = types.get(name);
    if (was && was !== type) {
      warnings.push(`${now.dataset}.${name} changed from ${was} to ${type}.`);
    }
  }
  return warnings;
}

/** How a run's data differs from the previous good run's, if there was one. */
export function compareDatasets(
  current: StoredDataset[],
  previous: StoredDataset[],
): Comparison {
  if (previous.length === 0) {
    return { noChange: null, rowDelta: null, warnings: [] };
  }
  const before = new Map(previous.map(each => [each.dataset, each]));
  return {
    noChange:
      current.length === previous.length &&
      current.every(each => isSame(each, before.get(each.dataset))),
    rowDelta: sumBy(current, 'rows') - sumBy(previous, 'rows'),
    warnings: current.flatMap(each =>
      warningsOf(each, before.get(each.dataset)),
    ),
  };
}

/** Since when a dataset that has just been read has been as it is. */
export function unchangedSince(
  current: Content,
  before: StoredDataset | undefined,
  now: number,
): number {
  return before && isSame(current, before) ? before.changedAt : now;
}
