import { groupBy, orderBy } from 'lodash';
import type { Settings } from '../../platform/config/readSettings';
import { DAY, dayOf } from '../../platform/time';
import type { Snapshot } from './Snapshot';

type RetainedFacts = Pick<Snapshot, 'runId' | 'createdAt' | 'blobId' | 'bytes'>;

/**
 * The runs of one dashboard whose snapshots are no longer kept. The newest is
 * the one being served, and is never among them.
 */
export function expiredRuns(
  snapshots: RetainedFacts[],
  keep: Pick<Settings['keep'], 'snapshots' | 'days' | 'size'>,
  now: number,
): number[] {
  const newestFirst = orderBy(
    Object.values(groupBy(snapshots, 'runId')),
    ([first]) => first.runId,
    'desc',
  );
  const days = new Set<number>();
  const blobs = new Set<number>();
  let size = 0;

  return newestFirst.flatMap((datasets, index) => {
    const [{ runId, createdAt }] = datasets;
    const day = dayOf(createdAt);
    const lastOfDay = !days.has(day) && now - createdAt < keep.days * DAY;
    days.add(day);
    if (index >= keep.snapshots && !lastOfDay) {
      return [runId];
    }
    // Identical data is stored once, so it counts once.
    for (const { blobId, bytes } of datasets) {
      size += blobs.has(blobId) ? 0 : bytes;
      blobs.add(blobId);
    }
    return index > 0 && size > keep.size ? [runId] : [];
  });
}
