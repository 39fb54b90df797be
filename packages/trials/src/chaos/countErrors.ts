import type { Evidence } from './Evidence';
import type { World } from './world/withWorld';

/** How many errors have so far come of each fault that the plugin might have missed. */
export async function countErrors(world: World): Promise<Evidence['felt']> {
  const { replicas, pooler, source, bucket, catalog, peer } = world;
  const logs = (await Promise.all(replicas.map(each => each.log()))).join();
  const logged = (words: string): number =>
    logs.match(new RegExp(words, 'g'))?.length ?? 0;
  return {
    'source cut': source.relay.outage.refused,
    'catalog failed': catalog.relay.outage.refused,
    'peer failed': peer.outage.refused,
    'bucket failed': bucket?.outage.refused,
    'pooler restarted':
      pooler && logged(`ECONNREFUSED ${new URL(pooler.url).host}`),
    'database disk filled': logged('could not (extend|write to) file'),
    'scratch disk filled': logged(
      'ENOSPC|EFBIG|IO Error.*(No space left|File too large)',
    ),
  };
}
