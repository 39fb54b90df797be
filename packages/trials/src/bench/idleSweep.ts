import { setTimeout as sleep } from 'node:timers/promises';
import { compact, sumBy } from 'lodash';
import pidusage from 'pidusage';
import { SCHEMA } from '../rig/Portal';
import type { Company } from './Company';

const SWEEPS = 100;

/** The processor time that a backend and PostgreSQL spend on a sweep with nothing due, in ms for each run. */
export async function idleSweep(
  company: Company,
  runs: number,
): Promise<number[]> {
  const { database } = company;
  await using portal = await company.startPortal({ sweepEvery: '100ms' });

  async function sweeps(count: number): Promise<void> {
    const seen = new Set<number>();
    for (let tries = 0; seen.size <= count; tries++) {
      if (tries > 100 * count) {
        throw new Error('The backend has stopped sweeping');
      }
      seen.add(
        await database.number(
          `select at from ${SCHEMA}.marks where name = 'last_sweep'`,
        ),
      );
      await sleep(40);
    }
  }

  await sweeps(SWEEPS);
  const sessions = await database.query(
    `select pid from pg_stat_activity
     where application_name = 'backstage_plugin_data-refresh' and datname = current_database()`,
  );
  if (sessions.length === 0) {
    throw new Error("The plugin's sessions were not found");
  }
  const pids = [portal.pid, ...sessions.map(({ pid }) => pid)];
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const before = await pidusage(pids);
    await sweeps(SWEEPS);
    // The pool closes a session that it has not used for a while.
    const after = compact(Object.values(await pidusage(pids)));
    times.push(
      sumBy(after, ({ pid, ctime }) => ctime - before[pid].ctime) / SWEEPS,
    );
  }
  return times;
}
