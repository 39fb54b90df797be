import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy, partition, range } from 'lodash';
import { refOf } from '../rig/entities';
import { waitFor } from '../rig/waitFor';
import { MIDNIGHT } from './dashboards';
import type { Evidence, Read } from './Evidence';
import type { Jobs } from './Jobs';
import { UPGRADE_AT, type Fault } from './planFaults';
import { readData } from './requests';
import type { Round } from './rounds';
import { strike } from './strike';
import { upgrade } from './upgrade';
import { MINUTE, RATE } from './world/Clock';
import type { World } from './world/withWorld';

const READERS = 3;
const READ_EVERY_MS = 400;
const WATCH_EVERY_MS = 200;
/** Starting takes long on a busy machine. */
const PATIENCE = { seconds: 240 };

/** Backstage frees a dead replica's task after two minutes of real time. This does so after two on the fast clock. */
const FREE_TASKS = `
  update backstage_backend_tasks__tasks
  set current_run_ticket = null, current_run_started_at = null, current_run_expires_at = null
  where current_run_started_at + (current_run_expires_at - current_run_started_at) / ${RATE} < now()`;

/** Starts the slots, and waits for good data that can later grow old. */
async function begin(
  { database, clock, isReleased }: World,
  round: Round,
  jobs: Jobs,
  signal: AbortSignal,
): Promise<void> {
  const count = (rows: string): Promise<number> => {
    signal.throwIfAborted();
    return database.number(`select count(*) from ${rows}`);
  };
  const declared = round.dashboards + round.pushed;
  await waitFor(
    'the dashboards',
    async () =>
      (isReleased || (await jobs.discover(signal))) &&
      (await count("dashboards where entity_ref like '%dashboard-%'")) ===
        declared,
    PATIENCE,
  );
  clock.set(MIDNIGHT);
  await waitFor(
    'the first runs',
    async () =>
      (await count("runs where status = 'succeeded' and slot_at > 0")) >=
      round.busy,
    PATIENCE,
  );
}

/** Inflicts the faults while slots come, jobs report, data is read and sweeps are watched. */
export async function storm(
  world: World,
  round: Round,
  plan: Fault[],
  jobs: Jobs,
  interrupted: AbortSignal,
): Promise<Pick<Evidence, 'struck' | 'reads' | 'sweeps' | 'upgrade'>> {
  const { replicas, database, source, clock } = world;
  const broken = new AbortController();
  const signal = AbortSignal.any([interrupted, broken.signal]);
  const over = new AbortController();
  const struck: Evidence['struck'] = [];
  const reads: Read[] = [];
  const sweeps = new Set<number>();
  let upgraded: Evidence['upgrade'];

  /** It looks often, since the clock may jump. */
  async function until(time: number): Promise<void> {
    while (clock.now() < MIDNIGHT + time) {
      await sleep(50, undefined, { signal });
    }
  }

  /** Faults of one kind take turns, and those of different kinds overlap. */
  async function inflict(faults: Fault[], end: number): Promise<void> {
    const lanes = Object.values(groupBy(faults, 'kind')).map(async lane => {
      for (const fault of lane) {
        await until(fault.at);
        await strike(world, fault, signal);
        struck.push(fault.kind);
      }
    });
    // After an error, each fault is still undone before anything is removed.
    await Promise.all(
      [...lanes, until(end)].map(lane =>
        lane.catch(error => broken.abort(error)),
      ),
    );
    signal.throwIfAborted();
  }

  async function read(reader: number): Promise<void> {
    for (let turn = reader; !over.signal.aborted; turn += READERS) {
      // Every other read is of a dashboard that is published to often.
      const index =
        Math.floor(turn / 2) % (turn % 2 ? round.busy : round.dashboards);
      const portals = [reader, reader + 1].map(
        n => replicas[n % replicas.length].portal,
      );
      const reply = await readData(portals, refOf(index), clock.now());
      reads.push(...(reply ? [reply] : []));
      await sleep(READ_EVERY_MS);
    }
  }

  async function watchTasks(): Promise<void> {
    while (!over.signal.aborted) {
      await database
        .number(`select at from marks where name = 'last_sweep'`)
        .then(at => sweeps.add(at))
        .then(() => database.query(FREE_TASKS))
        .catch(() => {}); // The database is down or full.
      await sleep(WATCH_EVERY_MS);
    }
  }

  const watching = [watchTasks()];
  try {
    await begin(world, round, jobs, signal);
    source.spoilt = true;
    watching.push(
      ...range(READERS).map(read),
      jobs.work(over.signal, signal).catch(error => broken.abort(error)),
    );
    const [early, late] = partition(
      plan,
      ({ at }) => world.isReleased && at < UPGRADE_AT,
    );
    if (world.isReleased) {
      await inflict(early, UPGRADE_AT);
      upgraded = await upgrade(world, round);
      struck.push('upgrade');
    }
    // The last slot is a minute before the end.
    await inflict(late, (round.minutes - 0.8) * MINUTE);
  } catch (error) {
    broken.abort(error);
  }
  over.abort();
  await Promise.all(watching);
  signal.throwIfAborted();
  return { struck, reads, sweeps: [...sweeps], upgrade: upgraded };
}
