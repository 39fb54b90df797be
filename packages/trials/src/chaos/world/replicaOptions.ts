import { merge } from 'lodash';
import type { PortalOptions } from '../../rig/Portal';
import { ELSEWHERE } from '../dashboards';
import type { World } from './withWorld';

const OWNER = 'group:default/team-0';

/** How a replica is started, as the last release or as this version. */
export function replicaOptions(world: World, index: number): PortalOptions {
  const { database, pooler, source, catalog, peer, clock, isReleased } = world;
  const bucket = isReleased ? undefined : world.bucket;
  const config = {
    backend: {
      logger: { level: 'info' },
      // With a schema for each plugin, Backstage sets a search path that no pooler keeps.
      database: {
        pluginDivisionMode: 'database',
        ensureSchemaExists: false,
        plugin: { 'data-refresh': { connection: (pooler ?? database).url } },
      },
    },
    permission: { enabled: false },
    discovery: {
      endpoints: [
        { target: `${catalog.relay.url}/api/catalog`, plugins: ['catalog'] },
      ],
    },
    dataRefresh: {
      catalog: { every: '2s' },
      sources: {
        warehouse: {
          type: 'postgres',
          url: source.urlFor(index),
          allowedLocations: [catalog.location],
        },
      },
      channels: {
        peer: { type: 'webhook', url: peer.url, secret: peer.secret },
      },
    },
  };
  const sinceRelease = {
    dataRefresh: {
      admins: OWNER,
      projects: { shop: { type: 'dbt', owner: OWNER, ...ELSEWHERE } },
    },
  };
  const storage = bucket && {
    aws: {
      mainAccount: { accessKeyId: 'chaos', secretAccessKey: bucket.secret },
    },
    dataRefresh: { storage: { s3: { bucket: 'chaos', endpoint: bucket.url } } },
  };
  return {
    database,
    entry: require.resolve('./backend'),
    preload: require.resolve('./useClock'),
    env: {
      CHAOS_CLOCK: clock.path,
      ...(isReleased && { CHAOS_RELEASE: process.env.TRIAL_RELEASE }),
      ...(bucket && { CHAOS_BUCKET: '1', AWS_EC2_METADATA_DISABLED: 'true' }),
    },
    config: merge(config, isReleased ? {} : sinceRelease, storage ?? {}),
  };
}
