import {
  entityRefsSchema,
  OWNER,
} from 'backstage-plugin-data-refresh-common/internal';
import { memoize, uniq } from 'lodash';
import { parseConfig } from '../../platform/config/parse';
import type { Settings } from '../../platform/config/readSettings';
import type { AlertContext } from '../AlertContext';

/** `dataRefresh.ownerRoutes`, by each group's full ref. */
const ownerRoutesOf = memoize(
  ({ ownerRoutes }: Settings): Map<string, string[]> =>
    new Map(
      Object.entries(ownerRoutes).flatMap(([key, routes]) =>
        parseConfig(entityRefsSchema('default'), key, [
          'dataRefresh',
          'ownerRoutes',
          key,
        ]).map(ref => [ref, routes] as const),
      ),
    ),
);

/** Stops start-up if the config names a route that leads nowhere. */
export function checkConfiguredRoutes({
  settings,
  channels,
}: AlertContext): void {
  const named = [
    ...[...ownerRoutesOf(settings)].map(
      ([ref, routes]) => [`ownerRoutes.${ref}`, routes] as const,
    ),
    ...Object.entries(settings.monthlyReports).map(
      ([team, routes]) => [`monthlyReports.${team}`, routes] as const,
    ),
    ...Object.entries(settings.plans).map(
      ([name, plan]) => [`plans.${name}.notify`, plan.notify] as const,
    ),
  ];
  for (const [path, routes] of named) {
    const [refusal] = routes.flatMap(route => channels.refusalOf(route) ?? []);
    if (refusal) {
      throw new Error(`Invalid config. dataRefresh.${path}: ${refusal}`);
    }
  }
}

/**
 * Expands `owner` and `ownerRoutes`. Given a dashboard, it keeps only the routes that its
 * location may use, since any file could name an owner in order to reach that owner's channels.
 */
export function expandRoutes(
  { settings, channels }: AlertContext,
  routes: string[],
  dashboard?: { owner: string | null; location: string },
): string[] {
  const direct = (each: string[]): string[] =>
    each.flatMap(route => (route === OWNER ? (dashboard?.owner ?? []) : route));
  const further = direct(routes).flatMap(
    route => ownerRoutesOf(settings).get(route) ?? [],
  );
  return uniq(direct([...routes, ...further])).filter(
    route => !channels.refusalOf(route, dashboard?.location),
  );
}
