import { ConflictError } from '@backstage/errors';
import type { DismissalBody } from 'backstage-plugin-data-refresh-common';
import { uniq } from 'lodash';
import { getChecks, isReported } from '../../refresh/checks/CheckRecord';
import { isBad } from '../../refresh/checks/checkState';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import { applyDeliveries } from './applyDeliveries';
import { findTroubledParts } from './standing';
import { mentionOfPart } from './judgeRuns';
import { mentionOfCheck } from './reportedChecks';

function pickAll<T>(
  asked: string[],
  among: Map<string, T>,
  problem: string,
): T[] {
  return uniq(asked).map(key => {
    if (!among.has(key)) {
      throw new ConflictError(`"${key}" is not ${problem}.`);
    }
    return among.get(key)!;
  });
}

/**
 * Forgets what another tool has so far reported of some parts and tests.
 * Whatever it reports of them later counts again. Resolves to their names.
 */
export async function dismiss(
  locked: LockedStatuses,
  dashboard: DashboardRecord,
  asked: Pick<DismissalBody, 'parts' | 'checks'>,
): Promise<string[]> {
  const { tx, now } = locked;
  const status = locked.get(dashboard.id);

  const troubled = await findTroubledParts(tx, { dashboard, status }, now);
  const failed = (await getChecks(tx, [dashboard.id])).filter(
    check => isReported(check.definition) && isBad(check.state),
  );
  const parts = pickAll(
    asked.parts ?? [],
    new Map(troubled.map(part => [part.id, part])),
    'a part that is failed, skipped or late',
  );
  const checks = pickAll(
    asked.checks ?? [],
    new Map(failed.map(check => [check.name, check])),
    'a failed test that another tool reported',
  );

  const ended = [...parts.map(mentionOfPart), ...checks.map(mentionOfCheck)];
  await applyDeliveries(locked, [{ dashboard, reports: [{ ended }] }]);
  return [...parts, ...checks].map(({ name }) => name);
}
