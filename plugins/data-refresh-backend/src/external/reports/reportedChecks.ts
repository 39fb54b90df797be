import { sortBy } from 'lodash';
import { DAY } from '../../platform/time';
import {
  getChecks,
  isDeclared,
  unjudged,
  type CheckRecord,
} from '../../refresh/checks/CheckRecord';
import { isBad } from '../../refresh/checks/checkState';
import { judgeRows, NO_COUNT } from '../../refresh/checks/kinds/ofRun';
import { historyWith } from '../../refresh/checks/transitions';
import {
  updateChecks,
  type JudgedCheck,
} from '../../refresh/checks/updateChecks';
import { getRuns } from '../../refresh/runs/RunRecord';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { ReportedCheck } from './Report';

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

const MAX_CHECKS = 1000;
/** A test that the tool has gone on without for this long has been deleted there. */
const FORGOTTEN_AFTER = 7 * DAY;
const BADNESS = ['passed', 'pending', 'error', 'failed'];

function supersedes(
  check: ReportedCheck,
  at: number,
  before: CheckRecord | undefined,
): boolean {
  if (!before) {
    return true;
  }
  // A test that was skipped says nothing against one that failed.
  if (
    isDeclared(before.definition) ||
    (check.state === 'pending' && isBad(before.state))
  ) {
    return false;
  }
  return at === before.checkedAt
    ? BADNESS.indexOf(check.state) > BADNESS.indexOf(before.state)
    : at > before.checkedAt!;
}

/** Stores the results of another tool's tests. Of two results of one test, the later counts. */
export function recordReportedChecks(
  locked: LockedStatuses,
  { id: dashboardId, source, location }: DashboardRecord,
  reported: ReportedCheck[],
  at: number,
): Promise<void> {
  const recordOf = (
    { name, severity, state, message, detail, totalRows }: ReportedCheck,
    before?: CheckRecord,
  ): CheckRecord => {
    const evidence =
      totalRows === undefined
        ? undefined
        : { columns: [], rows: [], totalRows };
    const result = { state, message, detail, sql: [], origins: [], evidence };
    return {
      dashboardId,
      name,
      severity,
      state,
      location,
      ownSource: source!,
      position: MAX_CHECKS,
      maxAge: null,
      dueAt: null,
      expiresAt: null,
      revision: 0,
      checkedAt: at,
      hash: String(locked.get(dashboardId).version),
      definition: {
        name,
        severity,
        blocking: false,
        covers: [],
        rule: { kind: 'reported' },
      },
      result,
      history: historyWith(before?.history ?? [], result, at),
    };
  };

  return updateChecks(locked, [dashboardId], checks => {
    const byName = new Map(checks.map(check => [check.name, check]));
    for (const check of reported) {
      if (supersedes(check, at, byName.get(check.name))) {
        byName.set(check.name, recordOf(check, byName.get(check.name)));
      }
    }
    const others = [...byName.values()].filter(
      check => !isDeclared(check.definition),
    );
    const newest = others.reduce(
      (latest, check) => Math.max(latest, check.checkedAt!),
      0,
    );
    const kept = sortBy(
      others.filter(check => check.checkedAt! > newest - FORGOTTEN_AFTER),
      [check => !isBad(check.state), 'severity', 'name'],
    );
    return [
      ...checks.filter(check => isDeclared(check.definition)),
      ...kept.slice(0, MAX_CHECKS),
    ];
  });
}
