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
import type { Endings, Mention } from './Endings';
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

/** After every check that a definition can declare. */
const POSITION = 1000;
const BADNESS = ['passed', 'pending', 'error', 'failed'];

function passedAt({ definition }: CheckRecord): number {
  return (!isDeclared(definition) && definition.passedAt) || 0;
}

export function mentionOfCheck({
  name,
  checkedAt,
  definition,
}: CheckRecord): Mention {
  const groups = isDeclared(definition) ? [] : definition.groups;
  return { type: 'check', id: name, at: checkedAt!, groups };
}

function supersedes(
  check: ReportedCheck,
  at: number,
  before: CheckRecord | undefined,
): boolean {
  if (!before) {
    return true;
  }
  if (isDeclared(before.definition)) {
    return false;
  }
  // A test that was skipped says nothing against one that failed, whichever comes first.
  if (check.state === 'pending' && isBad(before.state)) {
    return false;
  }
  if (before.state === 'pending' && check.state !== 'pending') {
    return at >= passedAt(before);
  }
  return at === before.checkedAt
    ? BADNESS.indexOf(check.state) > BADNESS.indexOf(before.state)
    : at > before.checkedAt!;
}

/**
 * Stores the results of another tool's tests, and removes those that have
 * ended. Of two results of one test, the later counts.
 */
export function recordReportedChecks(
  locked: LockedStatuses,
  { id: dashboardId, source, location }: DashboardRecord,
  endings: Endings,
  reported: ReportedCheck[],
  at: number,
): Promise<void> {
  const recordOf = (
    {
      name,
      severity,
      state,
      message,
      detail,
      totalRows,
      groups,
    }: ReportedCheck,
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
      position: POSITION,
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
        groups,
        passedAt: state === 'passed' ? at : before && passedAt(before),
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
    return [...byName.values()].filter(check => {
      if (isDeclared(check.definition)) {
        return true;
      }
      const mention = mentionOfCheck(check);
      endings.endIfUnlisted(mention);
      return !endings.isEnded(mention);
    });
  });
}
