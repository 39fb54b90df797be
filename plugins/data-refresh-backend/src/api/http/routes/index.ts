import type { Operations } from '../../operations/Operations';
import type { Route } from '../Route';
import { alertRoutes } from './alertRoutes';
import { checkRoutes } from './checkRoutes';
import { dashboardRoutes } from './dashboardRoutes';
import { dataRoutes } from './dataRoutes';
import { incidentRoutes } from './incidentRoutes';
import { followRoutes } from './followRoutes';
import { keyRoutes } from './keyRoutes';
import { maintenanceRoutes } from './maintenanceRoutes';
import { outsideRoutes } from './outsideRoutes';
import { planRoutes } from './planRoutes';
import { projectRoutes } from './projectRoutes';
import { readerRoutes } from './readerRoutes';
import { reliabilityRoutes } from './reliabilityRoutes';
import { runRoutes } from './runRoutes';
import { sourceRoutes } from './sourceRoutes';

/** The routes that need a signed-in user, a service token or a key. */
export function createRoutes(operations: Operations): Route[] {
  return [
    dashboardRoutes,
    runRoutes,
    dataRoutes,
    checkRoutes,
    alertRoutes,
    followRoutes,

    incidentRoutes,
    maintenanceRoutes,
    reliabilityRoutes,
    planRoutes,
    projectRoutes,
    sourceRoutes,
    keyRoutes,
    readerRoutes,
    outsideRoutes,
  ].flatMap(routesOf => routesOf(operations));
}
