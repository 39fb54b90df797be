import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy, range } from 'lodash';
import { refOf } from '../rig/entities';
import { SCHEMA } from '../rig/Portal';
import { waitFor } from '../rig/waitFor';
import { MIDNIGHT } from './dashboards';
import type { Evidence, Read } from './Evidence';
import type { Fault } from './planFaults';
import { readData } from './readData';
import type { Round } from './rounds';
import { strike } from './strike';
import { MINUTE, RATE } from './world/Clock';
import type { World } from './world/withWorld';

const READERS = 3;
const READ_EVERY_MS = 600;
const WATCH_EVERY_MS = 200;

/** Starts the slots, and waits for good data that can later grow old. */
async function begin(
  { database, catalog, clock }: World,
  round: Round,
  signal: AbortSignal,
): Promise<void> {
  const count = (rows: string): Promise<number> => {
    signal.throwIfAborted();
    return database.number(`select count(*) from ${SCHEMA}.${rows}`);
  };
  await waitFor(
    'the dashboards',
    async () => (await count('dashboards')) === round.dashboards,
  );
  // The planned catalog faults may meet no request: once its replica is killed,
  // Backstage's scheduler leaves a task claimed for minutes of real time.
  catalog.failing = true;
  await waitFor(
    'a failed read of the catalog',
    async () => catalog.refused > 0,
  );
  catalog.failing = false;

  clock.set(MIDNIGHT);
  await waitFor(
    'the first runs',
    async () => (await count("runs where status = 'succeeded'")) >= round.busy,
  );
}

/** Inflicts the faults while slots come, data is read and sweeps are watched. */
export async function storm(
  world: World,
  round: Round,
  plan: Fault[],
  interrupted: AbortSignal,
): Promise<Pick<Evidence, 'faults' | 'reads' | 'sweeps'>> {
  const { replicas, database, source, clock } = world;
  const broken = new AbortController();
  const signal = AbortSignal.any([interrupted, broken.signal]);
  const until = (time: number): Promise<void> =>
    sleep(Math.max(0, (MIDNIGHT + time - clock.now()) / RATE), undefined, {
      signal,
    });

  const faults: Evidence['faults'] = [];
  const reads: Read[] = [];
  const sweeps = new Set<number>();
  let raging = true;

  async function inflict(lane: Fault[]): Promise<void> {
    const tally = { kind: lane[0].kind, planned: lane.length, struck: 0 };
    faults.push(tally);
    for (const fault of lane) {
      await until(fault.at);
      await strike(world, fault, signal);
      tally.struck++;
    }
  }

  async function read(reader: number): Promise<void> {
    for (let turn = reader; raging; turn += READERS) {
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

  async function watchSweeps(): Promise<void> {
    while (raging) {
      await database
        .number(`select at from ${SCHEMA}.marks where name = 'last_sweep'`)
        .then(
          at => sweeps.add(at),
          () => {}, // The database is down.
        );
      await sleep(WATCH_EVERY_MS);
    }
  }

  const watching = [watchSweeps()];
  try {
    await begin(world, round, signal);
    source.spoilt = true;
    watching.push(...range(READERS).map(read));
    // Faults of one kind take turns, and those of different kinds overlap.
    const lanes = Object.values(groupBy(plan, 'kind')).map(inflict);
    // After an error, each fault is still undone before anything is removed.
    await Promise.all(
      [...lanes, until(round.minutes * MINUTE)].map(lane =>
        lane.catch(error => broken.abort(error)),
      ),
    );
    signal.throwIfAborted();
  } finally {
    raging = false;
    await Promise.all(watching);
  }
  return { faults, reads, sweeps: [...sweeps] };
}
