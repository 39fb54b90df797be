import { join } from 'node:path';
import { range } from 'lodash';
import { Database } from '../../rig/Database';
import { declareEntities, MIDNIGHT } from '../dashboards';
import type { Round } from '../rounds';
import { Bucket } from './Bucket';
import { Catalog } from './Catalog';
import { Clock, HOUR } from './Clock';
import { DatabaseServer } from './DatabaseServer';
import { Disk } from './Disk';
import { Peer } from './Peer';
import { Pooler } from './Pooler';
import { Relay } from './Relay';
import { Replica } from './Replica';
import { replicaOptions } from './replicaOptions';
import { Source } from './Source';

const DATABASE_DISK_MB = 192;

/** The replicas, and all that they depend on. */
export interface World {
  replicas: Replica[];
  /** Whether the replicas run the last release. */
  isReleased: boolean;
  database: Database;
  server: DatabaseServer;
  pooler?: Pooler;
  databaseDisk?: Disk;
  scratchDisk: Disk;
  source: Source;
  bucket?: Bucket;
  catalog: Catalog;
  peer: Peer;
  clock: Clock;
}

/** Waits for all, so that nothing is still starting when a failure has everything removed. */
async function together(starts: Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(starts);
  await Promise.all(starts);
}

export function startReplicas(
  world: World,
  replicas = world.replicas,
): Promise<void> {
  return together(
    replicas.map(each => each.start(replicaOptions(world, each.index))),
  );
}

/** Starts everything an hour before the first slot, and removes it after `body`. */
export async function withWorld<T>(
  round: Round,
  body: (world: World) => Promise<T>,
): Promise<T> {
  const { faults } = round;
  await using scratchDisk = await Disk.create();
  const clock = new Clock(join(scratchDisk.root, 'clock'));
  clock.set(MIDNIGHT - HOUR);

  await using administration = await Database.create('plugin');
  const server = await DatabaseServer.of(administration);
  await using databaseDisk = faults['database disk filled']
    ? await Disk.create(DATABASE_DISK_MB)
    : undefined;
  await using database = await Database.create('plugin');
  if (databaseDisk) {
    await server.move(database, await databaseDisk.folder('tables'));
  }
  await using pooler = faults['pooler restarted']
    ? await Pooler.start(database.url, server.account)
    : undefined;
  await using bucket = faults['bucket failed']
    ? await Bucket.start()
    : undefined;
  await using sourceDatabase = await Database.create('source');
  await using source = await Source.start(sourceDatabase, clock);
  await using peer = await Peer.start();
  await using catalog = await Catalog.create();

  const replicas = await Promise.all(
    range(3).map(
      async index =>
        new Replica(index, await scratchDisk.folder(`replica-${index}`)),
    ),
  );
  await using first = replicas[0];
  await using second = replicas[1];
  await using third = replicas[2];
  await using balancer = await Relay.start(
    () => replicas.find(each => each.available)?.portal.url,
  );
  const world = {
    replicas,
    isReleased: !!faults.upgrade,
    database,
    server,
    pooler,
    databaseDisk,
    scratchDisk,
    source,
    bucket,
    catalog,
    peer,
    clock,
  };
  await catalog.declare(declareEntities(round, world.isReleased));
  // One replica makes the tables.
  await together([startReplicas(world, [first]), catalog.start(balancer.url)]);
  await startReplicas(world, [second, third]);
  return await body(world);
}
