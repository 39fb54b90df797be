import { isBad } from '../../refresh/checks/checkState';
import type { ReportedCheck } from '../reports/Report';

function badness({ state, severity }: ReportedCheck): number {
  if (!isBad(state)) {
    return state === 'passed' ? 0 : 1;
  }
  return severity === 'warn' ? 2 : 3;
}

/** The worst check of each name, so that a pass never hides a failure. */
export function worstOfEach(checks: ReportedCheck[]): ReportedCheck[] {
  const byName = new Map<string, ReportedCheck>();
  for (const check of checks) {
    const other = byName.get(check.name);
    if (!other || badness(check) > badness(other)) {
      byName.set(check.name, check);
    }
  }
  return [...byName.values()];
}
