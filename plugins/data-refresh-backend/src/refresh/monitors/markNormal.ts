import { ConflictError, NotFoundError } from '@backstage/errors';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import { getChecks, isMonitor } from '../checks/CheckRecord';
import { updateChecks } from '../checks/updateChecks';
import { acceptFailure } from './acceptFailure';
import { isFailing, withMonitorResult } from './monitorChecks';
import { getLearned, saveLearned, subjectKey } from './records';

/** Accepts a monitor's failure as normal. Resolves to whether data was held back, and no other monitor still holds it. */
export async function markNormal(
  locked: LockedStatuses,
  dashboardId: number,
  name: string,
): Promise<{ releasesData: boolean }> {
  const { tx, now } = locked;
  const checks = await getChecks(tx, [dashboardId]);
  const check = checks.find(each => each.name === name);
  if (!check) {
    throw new NotFoundError(`There is no check named "${name}".`);
  }
  const { definition } = check;
  if (!isMonitor(definition) || !isFailing(check)) {
    throw new ConflictError(
      `"${name}" is not a monitor that has failed. Only such a failure can be marked as normal.`,
    );
  }

  const [stored] = await getLearned(tx, [dashboardId], subjectKey(definition));
  if (stored) {
    const accepted = acceptFailure(stored, definition.rule.monitor);
    await saveLearned(tx, [
      { before: stored.samples, after: { ...stored, ...accepted } },
    ]);
  }
  const passed = withMonitorResult(
    check,
    {
      state: 'passed',
      message: 'Its last failure was marked as normal.',
      markedNormal: true,
      sql: [],
      origins: check.result!.origins,
    },
    now,
  );
  await updateChecks(locked, [dashboardId], all =>
    all.map(each => (each.name === name ? passed : each)),
  );

  const holders = checks.filter(
    each => isMonitor(each.definition) && each.result?.unpublished,
  );
  return { releasesData: holders.length === 1 && holders[0] === check };
}
