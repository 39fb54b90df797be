import { getChecks, unjudged } from '../../refresh/checks/CheckRecord';
import { judgeRows, NO_COUNT } from '../../refresh/checks/kinds/ofRun';
import type { JudgedCheck } from '../../refresh/checks/updateChecks';
import { getRuns } from '../../refresh/runs/RunRecord';
import type { LockedStatuses } from '../../verdict/status/reconcile';

/** Judges `rows` checks along with the report, so that no verdict is green while they wait for a runner. */
export async function judgeCount(
  { tx, get }: LockedStatuses,
  dashboardId: number,
): Promise<JudgedCheck[]> {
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
