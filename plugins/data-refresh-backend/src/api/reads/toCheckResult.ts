import {
  sourcesOfCheck,
  type CheckResult,
} from 'backstage-plugin-data-refresh-common/internal';
import { uniq } from 'lodash';
import type { Grant } from '../access/roles';
import {
  isDeclared,
  isMonitor,
  type CheckRecord,
} from '../../refresh/checks/CheckRecord';
import { messageOf, stateOf } from '../../refresh/checks/checkState';
import { MEASURED_KINDS } from '../../refresh/monitors/judgeMonitors';
import type { Status } from '../../verdict/status/Status';
import { toIso } from '../../platform/time';

function lastCheckedAt(
  check: CheckRecord,
  status: Status,
  now: number,
): number | null {
  const { definition, result, checkedAt, maxAge } = check;
  // A monitor judges every good run, and is stored only when its result changes.
  if (isMonitor(definition) && definition.dataset && !result?.outdated) {
    return Math.max(checkedAt ?? 0, status.lastSuccessAt ?? 0);
  }
  // When a table was last read is told by the check that reads it.
  if (isMonitor(definition) && definition.table && check.state !== 'failed') {
    return null;
  }
  return maxAge === null ? checkedAt : now;
}

export function toCheckResult(
  check: CheckRecord,
  status: Status,
  grant: Grant,
  now: number,
): CheckResult {
  const { definition, result } = check;
  const state = stateOf(check, status, now);
  const readable = grant.mayRead(result?.origins ?? []);
  const shown = readable ? result : null;

  return {
    name: check.name,
    description: definition.description ?? null,
    kind: definition.rule.kind,
    automatic: isMonitor(definition) || definition.rule.kind === 'table',
    hasSeries: isMonitor(definition)
      ? readable &&
        MEASURED_KINDS.some(kind => kind === definition.rule.monitor)
      : !!result?.chart && grant.mayRead(result.chart.origins),
    severity: definition.severity,
    blocking: definition.blocking,
    dataset: definition.dataset ?? null,
    table: definition.table ?? null,
    sources: uniq(
      isDeclared(definition)
        ? sourcesOfCheck(definition, check.ownSource).map(({ name }) => name)
        : [],
    ),
    schedule: definition.schedule ?? null,
    sql: result?.sql ?? [],
    state,
    message: [messageOf(check, state, now), shown?.measured]
      .filter(Boolean)
      .join(' '),
    detail: shown?.detail,
    checkedAt: toIso(lastCheckedAt(check, status, now)),
    nextCheckAt: toIso(check.dueAt),
    unpublished:
      !!result?.unpublished && result.servedFailure?.state !== 'failed',
    totalRows: result?.evidence?.totalRows ?? (state === 'passed' ? 0 : null),
    columns: shown?.evidence?.columns ?? [],
    rows: shown?.evidence?.rows ?? [],
    withheld: !readable,
    history: check.history,
  };
}
