import type { AlertOperations } from './AlertOperations';
import type { PlanOperations } from './PlanOperations';
import type { CheckOperations } from './CheckOperations';
import type { DashboardOperations } from './DashboardOperations';
import type { DataOperations } from './DataOperations';
import type { RunOperations } from './RunOperations';

/** Everything a caller can ask for, with the access rules applied. */
export interface Operations {
  dashboards: DashboardOperations;
  runs: RunOperations;
  checks: CheckOperations;
  alerts: AlertOperations;
  plans: PlanOperations;
  data: DataOperations;
}
