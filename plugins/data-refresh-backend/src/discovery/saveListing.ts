import type { Listing } from 'backstage-plugin-data-refresh-node';
import { chunk, uniqBy } from 'lodash';
import type { Context } from '../platform/Context';
import { BATCH_SIZE } from '../platform/database/inBatches';
import { setMark } from '../platform/database/marks';
import { inTransaction } from '../platform/database/transaction';
import { hashOf } from '../platform/hashOf';
import type { Project } from './Project';
import { itemsTable, lockProject, projectsTable } from './records';

/**
 * Stores what a project has, to be made into entities. An incomplete listing
 * removes nothing, and nor does an empty one, since lost permissions also give an empty listing.
 */
export async function saveListing(
  { db, clock }: Context,
  project: Project,
  listing: Listing,
): Promise<void> {
  // PostgreSQL cannot store an id that holds a NUL.
  const items = uniqBy(listing.items, 'id').filter(
    ({ id }) => !id.includes('\0'),
  );
  const hashes = items.map(hashOf);

  await inTransaction(db, async tx => {
    const { name, foundAt } = await lockProject(tx, project);
    const rows = await itemsTable.find(
      tx,
      { project: name },
      'itemId',
      'itemHash',
      'neverOn',
    );
    const stored = new Map(rows.map(row => [row.itemId, row]));
    const changed = items
      .map((item, index) => ({
        project: name,
        itemId: item.id,
        item,
        itemHash: hashes[index],
        neverOn: !!item.switchedOff && (stored.get(item.id)?.neverOn ?? true),
      }))
      .filter(row => row.itemHash !== stored.get(row.itemId)?.itemHash);
    await itemsTable.upsert(tx, changed, 'project', 'itemId');

    const complete = listing.complete && (items.length > 0 || !stored.size);
    items.forEach(item => stored.delete(item.id));
    const gone = complete ? [...stored.keys()] : [];
    for (const itemId of chunk(gone, BATCH_SIZE)) {
      await itemsTable.where(tx, { project: name, itemId }).delete();
    }

    const now = clock();
    await projectsTable.update(
      tx,
      { name },
      {
        foundAt: foundAt ?? (items.length > 0 ? now : null),
        listedAt: now,
        complete,
        error: null,
      },
    );
    if (changed.length + gone.length > 0) {
      await setMark(tx, 'entities_outdated', now);
    }
  });
}
