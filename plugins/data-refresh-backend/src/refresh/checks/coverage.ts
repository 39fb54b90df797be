import type {
  Check,
  CheckList,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Snapshot } from '../snapshots/Snapshot';

/** The columns that a check vouches for, as `dataset.column` in lower case. */
function coveredBy({ covers, dataset, rule }: Check): string[] {
  const own = [
    ...('column' in rule ? [rule.column] : []),
    ...('columns' in rule ? rule.columns : []),
    ...('by' in rule ? [rule.by ?? []].flat() : []),
  ];
  return [
    ...covers,
    ...(dataset ? own.map(column => `${dataset}.${column}`) : []),
  ].map(column => column.toLowerCase());
}

export function coverageOf(
  checks: Check[],
  served: Snapshot[],
): CheckList['coverage'] {
  const covered = checks.map(check => ({
    name: check.name,
    columns: coveredBy(check),
  }));
  return served.flatMap(({ dataset, columns }) =>
    columns.map(column => ({
      ...column,
      dataset,
      checks: covered
        .filter(each =>
          each.columns.includes(`${dataset}.${column.name}`.toLowerCase()),
        )
        .map(each => each.name),
    })),
  );
}
