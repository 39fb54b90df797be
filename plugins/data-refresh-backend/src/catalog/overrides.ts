import {
  OWNER,
  type DashboardSettings,
  type DashboardState,
  type Definition,
  type Schedule,
} from 'backstage-plugin-data-refresh-common';
import { isEqual, pickBy } from 'lodash';
import type { Context } from '../platform/Context';
import { toIso } from '../platform/time';
import type { DashboardRecord } from '../verdict/dashboards/DashboardRecord';

export interface Overridable {
  schedule: Schedule;
  state: DashboardState;
  alertsTo: string[];
}

/** `catalog` is the value that an override replaced, and lasts as long as. */
export type Overrides = {
  [Key in keyof Overridable]?: {
    value: Overridable[Key];
    catalog: Overridable[Key];
    by: string;
    at: number;
  };
};

export function overridableOf({
  schedule,
  state,
  alerts,
}: Definition): Overridable {
  return { schedule, state, alertsTo: alerts.to ?? [OWNER] };
}

/** A change to the same key in the catalog ends an override, and so does a move to another file. */
export function survivingOverrides(
  before: DashboardRecord,
  { location, overridable }: Pick<DashboardRecord, 'location' | 'overridable'>,
): Overrides {
  return pickBy(
    before.overrides,
    (override, key) =>
      location === before.location &&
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

export function presentSettings(
  { channels, settings }: Context,
  { overridable, overrides, location }: DashboardRecord,
): DashboardSettings | null {
  const setting = <T>(
    catalog: T,
    override?: { value: T; by: string; at: number },
  ): {
    value: T;
    catalog: T;
    override: DashboardSettings['state']['override'];
  } => ({
    value: override?.value ?? catalog,
    catalog,
    override: override ? { by: override.by, at: toIso(override.at) } : null,
  });
  return (
    overridable && {
      schedule: setting(overridable.schedule, overrides?.schedule),
      state: setting(overridable.state, overrides?.state),
      alertsTo: setting(overridable.alertsTo, overrides?.alertsTo),
      timezone: settings.timezone,
      ...channels.openTo(location),
    }
  );
}
