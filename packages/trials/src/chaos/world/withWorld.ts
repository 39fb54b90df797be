import { join } from 'node:path';
import type { Entity } from '@backstage/catalog-model';
import { Catalog } from '../../rig/Catalog';
import { Database } from '../../rig/Database';
import { LOCATION } from '../../rig/entities';
import { MIDNIGHT } from '../dashboards';
import { Clock, HOUR } from './Clock';
import { DatabaseServer } from './DatabaseServer';
import { Disk } from './Disk';
import { Peer } from './Peer';
import { Replica } from './Replica';
import { Source } from './Source';

/** The replicas, and all that they depend on. */
export interface World {
  replicas: Replica[];
  database: Database;
  server: DatabaseServer;
  source: Source;
  disk: Disk;
  catalog: Catalog;
  peer: Peer;
  clock: Clock;
}

/** Starts everything an hour before the first slot, and removes it after `body`. */
export async function withWorld<T>(
  entities: Entity[],
  body: (world: World) => Promise<T>,
): Promise<T> {
  await using disk = await Disk.create();
  const clock = new Clock(join(disk.root, 'clock'));
  clock.set(MIDNIGHT - HOUR);
  await using database = await Database.create('plugin');
  await using sourceDatabase = await Database.create('source');
  await using source = await Source.start(sourceDatabase, clock);
  await using catalog = await Catalog.start(entities);
  await using peer = await Peer.start();

  const start = async (index: number): Promise<Replica> =>
    Replica.start(await disk.folder(`replica-${index}`), {
      database,
      catalog,
      preload: require.resolve('./useClock'),
      env: { CHAOS_CLOCK: clock.path },
      config: {
        dataRefresh: {
          catalog: { every: '2s' },
          sources: {
            warehouse: {
              type: 'postgres',
              url: source.urlFor(index),
              allowedLocations: [LOCATION],
            },
          },
          channels: {
            peer: { type: 'webhook', url: peer.url, secret: peer.secret },
          },
        },
      },
    });
  await using first = await start(0);
  await using second = await start(1);
  await using third = await start(2);

  const replicas = [first, second, third];
  const server = await DatabaseServer.of(database);
  return await body({
    replicas,
    database,
    server,
    source,
    disk,
    catalog,
    peer,
    clock,
  });
}
