import type { Context } from '../platform/Context';
import { clearMark, getMark, setMark } from '../platform/database/marks';
import { HOUR } from '../platform/time';

/**
 * Whether to remove the dashboards that the catalog is missing. A catalog that
 * is being rebuilt looks like most of them leaving at once. From then on none is
 * removed until all are back, or none has come back for an hour.
 */
export async function mayRemove(
  { db, clock, logger }: Context,
  missing: number,
  total: number,
): Promise<boolean> {
  const before = await getMark(db, 'mass_removal_count');
  if (before === null && (total < 10 || missing <= total / 2)) {
    return true;
  }
  if (before === null) {
    logger.warn(
      `${missing} of ${total} dashboards are missing from the catalog. They will be removed once none has come back for an hour.`,
    );
  }
  if (missing < (before ?? Infinity)) {
    await setMark(db, 'mass_removal_since', clock());
  }
  const since = await getMark(db, 'mass_removal_since');
  if (missing > 0 && clock() - since! < HOUR) {
    await setMark(db, 'mass_removal_count', missing);
    return false;
  }
  await clearMark(db, 'mass_removal_count');
  return true;
}
