import { EVERYONE, type Abilities } from 'backstage-plugin-data-refresh-common';
import type { DashboardRecord } from '../dashboards/DashboardRecord';
import type { RunRecord } from '../runs/RunRecord';
import type { Sources } from '../sources/Source';

/** What a user's roles allow, before the permission policy has its say. */
export function abilitiesOfRoles(
  ownershipRefs: string[],
  dashboard: Pick<DashboardRecord, 'owner' | 'operators' | 'readers'>,
  admins: string[],
): Abilities {
  const isAmong = (refs: (string | null)[]): boolean =>
    ownershipRefs.some(ref => refs.includes(ref));

  const { owner, operators, readers } = dashboard;
  const run = isAmong([owner, ...operators, ...admins]);
  return {
    run,
    readData: run || readers.includes(EVERYONE) || isAmong(readers),
  };
}

/**
 * Whether what a run produced may be shown under its dashboard's ref. The ref
 * may since have passed to another file, whose author picks the readers: that
 * file gets nothing that it could not have queried itself.
 */
export function mayInherit(
  dashboard: Pick<DashboardRecord, 'location'>,
  run: Pick<RunRecord, 'location' | 'source'>,
  sources: Sources,
): boolean {
  return (
    dashboard.location === run.location ||
    (sources.get(run.source)?.allows(dashboard.location) ?? false)
  );
}
