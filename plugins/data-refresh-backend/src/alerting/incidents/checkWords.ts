import type { MonitorKind } from 'backstage-plugin-data-refresh-common/internal';
import {
  isMonitor,
  isReported,
  type CheckRecord,
} from '../../refresh/checks/CheckRecord';

const FOUND: Record<MonitorKind, (data: string) => string> = {
  columns: data => `a column of ${data} is gone, or has changed kind`,
  emptied: data => `${data} has no rows, or a column with no values`,
  rows: data => `${data} has an unusual number of rows`,
  sums: data => `a sum in ${data} is unusual`,
  nulls: data => `a column of ${data} has more NULLs than usual`,
  categories: data => `a usual value has vanished from ${data}`,
  keys: data => `a unique key of ${data} now repeats`,
  freshness: data => `new data in ${data} is overdue`,
};

function dataOf({ definition }: CheckRecord): string {
  return `"${definition.dataset ?? definition.table}"`;
}

/** Such as `check "few"`, `dbt test "unique_orders_id"` or `the sums monitor of "main"`. */
export function nameCheck(check: CheckRecord): string {
  const { name, definition } = check;
  if (isMonitor(definition)) {
    return `the ${definition.rule.monitor} monitor of ${dataOf(check)}`;
  }
  const [, tool, test] =
    (isReported(definition) && /^(\w+): (.+)$/.exec(name)) || [];
  return tool ? `${tool} test "${test}"` : `check "${name}"`;
}

/** What is wrong when a check has failed, in words that follow a dashboard's title. */
export function describeFailed(check: CheckRecord): string {
  return isMonitor(check.definition)
    ? FOUND[check.definition.rule.monitor](dataOf(check))
    : `${nameCheck(check)} failed`;
}
