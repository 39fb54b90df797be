import type { Finding } from 'backstage-plugin-data-refresh-common';
import type { Context } from '../../platform/Context';
import { readHeartbeat } from '../../sweep/sweep';
import { toIso } from '../../platform/time';
import { fault, ok } from './Examined';

export async function examineSweep(context: Context): Promise<Finding> {
  const { lastSweepAt, delayed } = await readHeartbeat(context);
  const message =
    lastSweepAt === null
      ? 'It has never run.'
      : `It last ran at ${toIso(lastSweepAt)}.`;
  return {
    area: 'sweep',
    subject: 'scheduler',
    ...(lastSweepAt === null || delayed
      ? fault(
          `${message} No scheduled run starts and no incident opens without it.`,
          "Look for errors in the backend's log, and restart it.",
        )
      : ok(message)),
  };
}
