import { setTimeout as sleep } from 'node:timers/promises';
import { MIDNIGHT } from './dashboards';
import { pathOf } from './requests';
import { HOUR, MINUTE } from './world/Clock';
import type { World } from './world/withWorld';

const PATIENCE_MS = 120_000;
/** The next day has slots again. */
const LAST_JUMP = MIDNIGHT + 22 * HOUR;

/** The next message of each thread. Those to an owner wait for ever, as the catalog has no people. */
const UNSENT = `(
  select distinct on (thread_id) next_attempt_at from deliveries
  where state = 'pending' and route = 'channel:peer' order by thread_id, id
) as unsent`;

const AT_WORK = `
  select exists(select from runs where status in ('queued', 'running'))
    or exists(select from status where least(next_run_at, next_check_at, review_at) <= $1)
    or exists(select from ${UNSENT} where next_attempt_at <= $1)`;

const WAITING = `
  select exists(select from status where failures > 0)
    or exists(select from incidents where closed_at is null)
    or exists(select from ${UNSENT})`;

const FAILED_CHECKS = `
  select entity_ref from status join dashboards on id = dashboard_id
  where checks_pass_until is not null and failures = 0`;

/**
 * Lets everything recover, jumping the clock over back-offs and holds whenever
 * nothing is at work. If that does not end, the invariants say what is left.
 */
export async function settle(
  { replicas, database, source, clock }: World,
  signal: AbortSignal,
): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  // Trouble must last for an alert to be owed.
  const spoiltUntil = clock.now() + 4 * MINUTE;
  while (performance.now() < deadline) {
    await sleep(250, undefined, { signal });
    if (await database.number(AT_WORK, [clock.now()])) {
      continue;
    }
    if (source.spoilt) {
      source.spoilt = clock.now() < spoiltUntil;
      clock.set(Math.max(clock.now(), spoiltUntil));
      continue;
    }
    // Nothing retries a failed check, so its owner presses Run now.
    const failed = await database.query<{ entity_ref: string }>(FAILED_CHECKS);
    const { portal } = replicas.find(each => each.portal.running)!;
    for (const { entity_ref: ref } of failed) {
      await portal.call('POST', `${pathOf(ref)}/runs`);
    }
    if (failed.length === 0) {
      if (!(await database.number(WAITING))) {
        return;
      }
      // After the last jump it goes on waiting, since the catalog works in real time.
      if (clock.now() + HOUR < LAST_JUMP) {
        clock.set(clock.now() + HOUR);
      }
    }
  }
}
