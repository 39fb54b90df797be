import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '../rig/waitFor';
import type { Fault } from './planFaults';
import { RATE } from './world/Clock';
import { kill } from './world/processes';
import type { Replica } from './world/Replica';
import type { World } from './world/withWorld';

const LEASE_MS = 30_000 / RATE;
const LONGEST_LULL_MS = 10_000;

/** Waits for a query, so that a fault meets work, and gives the replica at work. */
async function aim(
  { source, replicas }: World,
  { delay, pick }: Fault,
  signal: AbortSignal,
): Promise<Replica> {
  const asker = await source.nextAsker(
    AbortSignal.any([signal, AbortSignal.timeout(LONGEST_LULL_MS)]),
  );
  await sleep(delay, undefined, { signal });
  const busy = replicas[asker ?? pick % replicas.length];
  // One replica at most is frozen, and one being relaunched.
  return busy.available ? busy : replicas.find(each => each.available)!;
}

/** Inflicts one fault, and resolves once it is over. */
export async function strike(
  world: World,
  fault: Fault,
  signal: AbortSignal,
): Promise<void> {
  const { replicas, server, source, disk, catalog, peer } = world;
  const { kind, duration, pick } = fault;
  const pause = (ms = duration): Promise<void> =>
    sleep(ms, undefined, { signal });
  const allChildren = async (): Promise<number[]> =>
    (await Promise.all(replicas.map(each => each.children()))).flat();

  if (kind === 'peer failed') {
    return peer.failWhile(pause(2 * duration));
  }
  if (kind === 'catalog failed') {
    catalog.failing = true;
    return pause(2 * duration).finally(() => (catalog.failing = false));
  }

  const victim = await aim(world, fault, signal);
  switch (kind) {
    case 'replica killed':
      return victim.killAndRelaunch(signal);
    case 'replica frozen':
      // A second more, for a sweep to notice.
      return victim.freezeWhile(pause(LEASE_MS + 1000 + duration));
    case 'database restarted':
      return server.restart(pick % 2 ? 'fast' : 'immediate', pause);
    case 'source cut':
      return source.cutWhile(pause(duration / 2));
    case 'disk filled':
      return disk.fill(AbortSignal.timeout(duration), allChildren);
    default:
      await waitFor('a child to kill', async () => {
        signal.throwIfAborted();
        const own = await victim.children();
        const pids = own.length > 0 ? own : await allChildren();
        return pids.length > 0 && kill(pids[pick % pids.length], 'SIGKILL');
      });
      return undefined;
  }
}
