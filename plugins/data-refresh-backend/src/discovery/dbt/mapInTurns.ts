import { setImmediate } from 'node:timers/promises';
import { BATCH_SIZE } from '../../platform/database/inBatches';

/** Maps a long list, and lets the portal's other requests in along the way. */
export async function mapInTurns<T, R>(
  list: T[],
  convert: (entry: T, index: number) => R,
): Promise<R[]> {
  const converted: R[] = [];
  for (const [index, entry] of list.entries()) {
    if (index % BATCH_SIZE === BATCH_SIZE - 1) {
      await setImmediate();
    }
    converted.push(convert(entry, index));
  }
  return converted;
}
