import { map } from 'lodash';
import {
  getDeclaredChecks,
  REPORTED_POSITION,
  isReported,
  unjudged,
  type CheckRecord,
} from '../../refresh/checks/CheckRecord';
import { isBad } from '../../refresh/checks/checkState';
import { judgeRows, NO_COUNT } from '../../refresh/checks/kinds/ofRun';
import { historyWith } from '../../refresh/checks/transitions';
import {
  recordFindings,
  updateChecks,
  type Findings,
  type JudgedCheck,
} from '../../refresh/checks/updateChecks';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { Endings, Mention } from './Endings';
import type { Delivery, ReportedCheck } from './Report';

/**
 * Tells the declared checks of some dashboards that a run has ended. `rows`
 * checks are judged at once, so that no verdict is green while they wait for a runner.
 */
export async function followRuns(
  locked: LockedStatuses,
  ended: { dashboardId: number; hasNewData: boolean; rows?: number | null }[],
): Promise<void> {
  const declared = Map.groupBy(
    await getDeclaredChecks(locked.tx, map(ended, 'dashboardId')),
    check => check.dashboardId,
  );
  const findings = ended
    .filter(({ dashboardId }) => declared.has(dashboardId))
    .map(({ dashboardId, hasNewData, rows }): Findings => {
      const results =
        rows === undefined ? [] : judgeCount(declared.get(dashboardId)!, rows);
      const isPublished = results.length > 0 || hasNewData;
      return {
        dashboardId,
        results,
        fate: isPublished ? 'published' : 'unpublished',
      };
    });
  await recordFindings(locked, findings);
}

function judgeCount(checks: CheckRecord[], rows: number | null): JudgedCheck[] {
  return checks.flatMap(check => {
    const { rule } = check.definition;
    if (rule.kind !== 'rows') {
      return [];
    }
    const finding =
      rows === null ? unjudged(check.name, NO_COUNT) : judgeRows(rule, rows);
    return { check, result: { ...finding, sql: [], origins: [] } };
  });
}

const BADNESS = ['passed', 'pending', 'error', 'failed'];

function passedAt({ definition }: CheckRecord): number {
  return (isReported(definition) && definition.passedAt) || 0;
}

export function mentionOfCheck({
  name,
  checkedAt,
  definition,
}: CheckRecord): Mention {
  const groups = isReported(definition) ? definition.groups : [];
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
  if (!isReported(before.definition)) {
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

function recordOf(
  { id: dashboardId, source, location }: DashboardRecord,
  version: number | null,
  check: ReportedCheck,
  at: number,
  before?: CheckRecord,
): CheckRecord {
  const { name, severity, state, message, detail, totalRows, groups, url } =
    check;
  const evidence =
    totalRows === undefined ? undefined : { columns: [], rows: [], totalRows };
  const result = {
    state,
    message,
    detail,
    sql: [],
    origins: [],
    evidence,
    url,
  };
  return {
    dashboardId,
    name,
    severity,
    state,
    location,
    ownSource: source!,
    position: REPORTED_POSITION,
    maxAge: null,
    dueAt: null,
    expiresAt: null,
    revision: 0,
    checkedAt: at,
    hash: String(version),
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
}

/**
 * Stores the results of another tool's tests, and removes those that have
 * ended. Of two results of one test, the later counts.
 */
export function recordReportedChecks(
  locked: LockedStatuses,
  deliveries: (Delivery & { endings: Endings })[],
): Promise<void> {
  const { now, get } = locked;
  const byId = new Map(deliveries.map(each => [each.dashboard.id, each]));
  return updateChecks(locked, [...byId.keys()], (stored, id) => {
    const { dashboard, reports, endings } = byId.get(id)!;
    const byName = new Map(stored.map(check => [check.name, check]));
    for (const { checks = [], at: said = now } of reports) {
      const at = Math.min(said, now);
      for (const check of checks) {
        const before = byName.get(check.name);
        if (supersedes(check, at, before)) {
          const { version } = get(id);
          byName.set(
            check.name,
            recordOf(dashboard, version, check, at, before),
          );
        }
      }
    }
    const withdrawn = new Set(reports.flatMap(each => each.withdrawn ?? []));
    return [...byName.values()].filter(check => {
      if (!isReported(check.definition)) {
        return true;
      }
      const mention = mentionOfCheck(check);
      endings.endIfUnlisted(mention);
      return !endings.isEnded(mention) && !withdrawn.has(check.name);
    });
  });
}
