import {
  OWNER,
  type Definition,
} from 'backstage-plugin-data-refresh-common/internal';
import { isEqual, pickBy } from 'lodash';
import type {
  DashboardRecord,
  DeclaredRecord,
  Overridable,
  Overrides,
} from '../verdict/dashboards/DashboardRecord';

export function overridableOf({
  schedule,
  state,
  alerts,
}: Definition): Overridable {
  return { schedule, state, alertsTo: alerts.to ?? [OWNER] };
}

/**
 * A change to the same key in the catalog ends an override, and so does a move
 * to another file. A change of owner, or of its project's, ends the override of who is told.
 */
export function survivingOverrides(
  before: DashboardRecord,
  { location, owner, projectOwner, overridable }: DeclaredRecord,
): Overrides {
  const hasSameOwners =
    owner === before.owner && projectOwner === before.projectOwner;
  return pickBy(
    before.overrides,
    (override, key) =>
      location === before.location &&
      (key !== 'alertsTo' || hasSameOwners) &&
      (!overridable ||
        isEqual(override?.catalog, overridable[key as keyof Overridable])),
  );
}

/** Applies changes, where null reverts a key. So does giving the catalog's own value. */
export function withChanges(
  {
    overridable,
    overrides,
  }: Pick<DashboardRecord, 'overrides'> & { overridable: Overridable },
  changes: { [Key in keyof Overridable]?: Overridable[Key] | null },
  author: { by: string; at: number },
): Overrides {
  const result: Record<string, unknown> = { ...overrides };
  for (const key of Object.keys(overridable) as (keyof Overridable)[]) {
    const [value, catalog] = [changes[key], overridable[key]];
    if (value === null || isEqual(value, catalog)) {
      delete result[key];
    } else if (
      value !== undefined &&
      !isEqual(value, overrides?.[key]?.value)
    ) {
      result[key] = { value, catalog, ...author };
    }
  }
  return result;
}
