import {
  sourcesOfCheck,
  type CheckResult,
  type CheckState,
} from 'backstage-plugin-data-refresh-common';
import { uniq } from 'lodash';
import type { Grant } from '../access/roles';
import { unjudged, type CheckRecord } from '../checks/CheckRecord';
import { stateOf } from '../checks/checkState';
import type { Status } from '../status/Status';
import { hasCome, toIso } from '../time';

function messageOf(check: CheckRecord, state: CheckState, now: number): string {
  const { rule } = check.definition;
  if (rule.kind === 'maxAge') {
    return state === 'pending'
      ? 'No run has succeeded yet.'
      : `${state === 'passed' ? 'A' : 'No'} run has succeeded within ${rule.within}.`;
  }
  if (hasCome(check.expiresAt, now)) {
    return unjudged(check.name, 'It has not run for two of its own periods.')
      .message;
  }
  return check.result?.message ?? 'It has not run yet.';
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
    severity: definition.severity,
    blocking: definition.blocking,
    dataset: definition.dataset ?? null,
    table: definition.table ?? null,
    sources: uniq(
      sourcesOfCheck(definition, check.ownSource).map(({ name }) => name),
    ),
    schedule: definition.schedule ?? null,
    sql: result?.sql ?? [],
    state,
    message: messageOf(check, state, now),
    detail: shown?.detail,
    checkedAt: toIso(check.maxAge === null ? check.checkedAt : now),
    nextCheckAt: toIso(check.dueAt),
    unpublished: result?.unpublished ?? false,
    totalRows: result?.evidence?.totalRows ?? (state === 'passed' ? 0 : null),
    columns: shown?.evidence?.columns ?? [],
    rows: shown?.evidence?.rows ?? [],
    withheld: !readable,
    history: check.history,
  };
}
