import type { Operations } from '../../operations/Operations';
import type { Route } from '../Route';
import { alertRoutes } from './alertRoutes';
import { checkRoutes } from './checkRoutes';
import { dashboardRoutes } from './dashboardRoutes';
import { dataRoutes } from './dataRoutes';
import { planRoutes } from './planRoutes';
import { runRoutes } from './runRoutes';

/** The routes that need a signed-in user or a service token. */
export function createRoutes(operations: Operations): Route[] {
  return [
    dashboardRoutes,
    runRoutes,
    dataRoutes,
    checkRoutes,
    alertRoutes,
    planRoutes,
  ].flatMap(routesOf => routesOf(operations));
}
