import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'lodash';
import { refOf } from '../rig/entities';
import { waitFor } from '../rig/waitFor';
import { MIDNIGHT } from './dashboards';
import type { Evidence } from './Evidence';
import { readRuns } from './gather';
import type { Jobs } from './Jobs';
import { pathOf, request } from './requests';
import type { Round } from './rounds';
import { HOUR, MINUTE } from './world/Clock';
import type { World } from './world/withWorld';

/** Real time for the jobs to report under the wrong clock, and under the right one. */
const BEFORE_MS = 4000;
const AFTER_MS = 8000;
const PATIENCE_MS = 90_000;

const STILL_AHEAD = 'select count(*) from status where written_at > $1';

const RAN_AGAIN = `
  select count(distinct dashboard_id) from runs join dashboards on dashboards.id = dashboard_id
  where runs.id > $1 and entity_ref = any($2) and slot_at is not null and status = 'succeeded'`;

/**
 * Finds, after a round has settled, that its clock was hours ahead. Sets it
 * back into the slots while runs are in flight, one of them on a replica that dies.
 */
export async function correctClock(
  { replicas, database, source, clock }: World,
  round: Round,
  jobs: Jobs,
  signal: AbortSignal,
): Promise<Evidence['correction']> {
  const busy = range(round.busy).map(refOf);
  const over = new AbortController();

  async function correct(): Promise<Evidence['correction']> {
    await sleep(BEFORE_MS, undefined, { signal });
    const asking = source.nextAsker(signal);
    await Promise.all(
      busy.map(ref =>
        request(replicas[0].portal, `${pathOf(ref)}/runs`, { body: '{}' }),
      ),
    );
    const relaunched = replicas[(await asking) ?? 0].killAndRelaunch(signal);
    const lastRun = await database.number('select max(id) from runs');
    // Until a sweep has moved the stored times back, nothing can say whether a new run is the later one.
    jobs.held = waitFor(
      'a sweep',
      async () => (await database.number(STILL_AHEAD, [MIDNIGHT + HOUR])) === 0,
    ).catch(() => {});
    clock.set(MIDNIGHT + MINUTE / 2);
    await Promise.all([relaunched, sleep(AFTER_MS, undefined, { signal })]);

    const deadline = performance.now() + PATIENCE_MS;
    while (
      performance.now() < deadline &&
      (await database.number(RAN_AGAIN, [lastRun, busy])) < busy.length
    ) {
      await sleep(250, undefined, { signal });
    }
    const runs = await readRuns(database);
    return { busy, lastRun, runs, seenAt: clock.now() };
  }

  clock.set(Math.max(clock.now(), MIDNIGHT + 2 * HOUR));
  const [correction] = await Promise.all([
    correct().finally(() => over.abort()),
    jobs.work(over.signal, signal),
  ]);
  clock.set(MIDNIGHT + HOUR);
  return correction;
}
