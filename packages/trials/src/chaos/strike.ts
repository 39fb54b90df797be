import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '../rig/waitFor';
import { countErrors } from './countErrors';
import type { Fault } from './planFaults';
import { RATE } from './world/Clock';
import { kill } from './world/processes';
import type { Replica } from './world/Replica';
import type { World } from './world/withWorld';

const LEASE_MS = 30_000 / RATE;
const LONGEST_LULL_MS = 12_000;
const LONGEST_FILL_MS = 30_000;
const SHORT_LULL_MS = 1000;

/** Waits for a query, so that a fault meets work, and gives the replica at work. */
async function aim(
  { source, replicas }: World,
  { isAimed, delay, pick }: Fault,
  signal: AbortSignal,
): Promise<Replica> {
  const lull = sleep(isAimed ? LONGEST_LULL_MS : SHORT_LULL_MS, undefined);
  const asker = await Promise.race([source.nextAsker(signal), lull]);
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
  const { replicas, server, source, catalog, peer, clock } = world;
  const { kind, duration, pick } = fault;
  const pause = (ms = duration): Promise<void> =>
    sleep(ms, undefined, { signal });
  const allChildren = async (): Promise<number[]> =>
    (await Promise.all(replicas.map(each => each.children()))).flat();

  // A full disk goes unnoticed until something must grow.
  const untilFelt = async (): Promise<void> => {
    await pause();
    const deadline = performance.now() + (fault.isAimed ? LONGEST_FILL_MS : 0);
    while (performance.now() < deadline && !(await countErrors(world))[kind]) {
      await pause(250);
    }
  };

  if (kind === 'peer failed') {
    return peer.outage.during(pause());
  }
  if (kind === 'catalog failed') {
    return catalog.relay.cutWhile(pause());
  }
  if (kind === 'catalog killed') {
    return catalog.killAndRelaunch();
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
    case 'pooler restarted':
      return world.pooler!.restart(() => pause(duration / 4));
    case 'database disk filled':
      return world.databaseDisk!.fill(untilFelt());
    case 'scratch disk filled':
      return world.scratchDisk.fill(untilFelt(), allChildren);
    case 'source cut':
      return source.relay.cutWhile(pause(duration / 2));
    case 'bucket failed':
      return world.bucket!.outage.during(pause());
    case 'clock jumped':
      // From 35 s, which is past every lease, to over two slots.
      return clock.set(clock.now() + 35_000 + 100 * pick);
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
