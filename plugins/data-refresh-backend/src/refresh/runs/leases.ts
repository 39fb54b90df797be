import { keyBy } from 'lodash';
import type { Context } from '../../platform/Context';
import { updateRows } from '../../platform/database/bulk';
import { SECOND } from '../../platform/time';
import {
  lockRuns,
  runsTable,
  type RunProgress,
  type RunRecord,
} from './RunRecord';

export const LEASE_DURATION = 30 * SECOND;

export interface Holding {
  run: RunRecord;
  progress: RunProgress;
}

/**
 * Extends some leases and stores their runs' progress. Tells for each whether
 * its work is still wanted: not cancelled, and not given up as lost.
 */
export function renewLeases(
  { db, clock }: Context,
  holdings: Holding[],
): Promise<boolean[]> {
  return db.transaction(async tx => {
    const stored = keyBy(
      await lockRuns(
        tx,
        holdings.map(({ run }) => run.id),
      ),
      'id',
    );
    const isHeld = ({ run }: Holding): boolean =>
      stored[run.id]?.lease === run.lease;
    const leaseExpiresAt = clock() + LEASE_DURATION;
    await updateRows(
      tx,
      'runs',
      'id',
      holdings
        .filter(isHeld)
        .map(({ run, progress }) =>
          runsTable.toRow({ ...progress, id: run.id, leaseExpiresAt }),
        ),
    );
    return holdings.map(
      each => isHeld(each) && !stored[each.run.id].cancelRequested,
    );
  });
}
