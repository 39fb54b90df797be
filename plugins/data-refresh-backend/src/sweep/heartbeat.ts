import type { Context } from '../platform/Context';
import { batched } from '../platform/database/batched';
import { getMark } from '../platform/database/marks';
import { requireWritable } from '../platform/database/space';
import { MINUTE, SECOND } from '../platform/time';

const DELAYED_AFTER = 20 * MINUTE;

interface Heartbeat {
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

/** Whether sweeps are recent and the database can be written. Callers who ask together share one test. */
export function healthCheck(context: Context): () => Promise<boolean> {
  return batched<void, boolean>(async calls => {
    await requireWritable(context.db);
    const { lastSweepAt, delayed } = await readHeartbeat(context);
    return calls.map(() => lastSweepAt !== null && !delayed);
  });
}

/** Tells an outside dead-man switch that sweeps are succeeding, if they are and the database can be written. */
export async function pingHeartbeat(context: Context): Promise<void> {
  const { clock, logger, settings } = context;
  const { lastSweepAt } = await readHeartbeat(context);
  const sweeping =
    lastSweepAt !== null &&
    clock() - lastSweepAt < MINUTE + settings.sweepEvery;
  if (!settings.heartbeat || !sweeping) {
    return;
  }
  await requireWritable(context.db);
  // The URL is a secret, and an error or a reply could quote it.
  const outcome = await fetch(settings.heartbeat.url, {
    signal: AbortSignal.timeout(10 * SECOND),
  }).then(
    async ({ ok, status, body }) => {
      await body?.cancel();
      return ok ? undefined : `HTTP ${status}`;
    },
    () => 'no answer',
  );
  if (outcome) {
    logger.warn(`The heartbeat was not accepted: ${outcome}`);
  }
}
