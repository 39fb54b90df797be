import { getChecks, unjudged } from '../checks/CheckRecord';
import { judgeRows, NO_COUNT } from '../checks/kinds/ofRun';
import type { CheckOutcome } from '../checks/updateChecks';
import { getRuns } from '../runs/RunRecord';
import type { Ledger } from '../status/reconcile';

/** Judges `rows` checks along with the report, so that no verdict is green while they wait for a runner. */
export async function judgeCount(
  { tx, get }: Ledger,
  dashboardId: number,
): Promise<CheckOutcome[]> {
  const [served] = await getRuns(tx, [get(dashboardId).servedRunId]);
  const checks = served ? await getChecks(tx, [dashboardId]) : [];
  return checks.flatMap(check => {
    const { rule } = check.definition;
    if (rule.kind !== 'rows') {
      return [];
    }
    const finding =
      served.rows === null
        ? unjudged(check.name, NO_COUNT)
        : judgeRows(rule, served.rows);
    return { check, result: { ...finding, sql: [], origins: [] } };
  });
}
