import type { Context } from '../Context';
import { getMark, setMark } from '../database/marks';
import { closeLostRuns } from '../runs/leases';
import { MINUTE } from '../time';
import { enqueueChecks } from './enqueueChecks';
import { enqueueDue } from './enqueueDue';
import { enqueueRereads } from './enqueueRereads';

const DELAYED_AFTER = 20 * MINUTE;

/** Acts on whatever has come due. Any number of replicas may do so at once. */
export async function sweep(context: Context): Promise<void> {
  await closeLostRuns(context);
  await enqueueDue(context);
  await enqueueRereads(context);
  await enqueueChecks(context);
  await setMark(context.db, 'last_sweep', context.clock());
}

export interface Heartbeat {
  lastSweepAt: number | null;
  delayed: boolean;
}

export async function readHeartbeat({
  db,
  clock,
}: Context): Promise<Heartbeat> {
  const lastSweepAt = await getMark(db, 'last_sweep');
  return {
    lastSweepAt,
    delayed: lastSweepAt !== null && clock() - lastSweepAt >= DELAYED_AFTER,
  };
}
