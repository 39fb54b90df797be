import type { Context } from '../platform/Context';
import { getMark } from '../platform/database/marks';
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

/** Tells an outside dead-man switch that sweeps are succeeding, if they are. */
export async function pingHeartbeat(context: Context): Promise<void> {
  const { clock, logger, settings } = context;
  const { lastSweepAt } = await readHeartbeat(context);
  const sweeping =
    lastSweepAt !== null &&
    clock() - lastSweepAt < MINUTE + settings.sweepEvery;
  if (!settings.heartbeat || !sweeping) {
    return;
  }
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
