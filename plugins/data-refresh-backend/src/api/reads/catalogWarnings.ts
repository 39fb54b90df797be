import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import { describeCatalogError } from '../../verdict/status/sentences';
import type { Caller } from '../access/Caller';

const MISSING_SHOWN = 10;

/**
 * The missing entities that the caller may know of. The policy cannot be asked
 * about those, so it takes seeing everything, or the `dependsOn` that names them.
 */
export function missingKnownTo(
  { visible }: Caller,
  { missingDependencies }: DashboardRecord,
): string[] {
  return missingDependencies.flatMap(({ entityRef, direct }) =>
    direct || visible === 'all' ? entityRef : [],
  );
}

/** What the catalog cannot read for a dashboard, and what it lacks. */
export function catalogWarningsOf(
  caller: Caller,
  dashboard: DashboardRecord,
): string[] {
  const { catalogError, owner } = dashboard;
  // The catalog's own message may name another team's file.
  const withMessage =
    caller.visible === 'all' || caller.ownershipRefs.includes(owner!);
  return [
    ...(catalogError
      ? [describeCatalogError(catalogError, { withMessage })]
      : []),
    ...missingKnownTo(caller, dashboard)
      .slice(0, MISSING_SHOWN)
      .map(ref => `It depends on ${ref}, which is not in the catalog.`),
  ];
}
