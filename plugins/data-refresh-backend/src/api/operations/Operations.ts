import type { DiscoveryService } from '@backstage/backend-plugin-api';
import type { Board } from '../../verdict/board/Board';
import type { Context } from '../../platform/Context';
import type { Plans } from '../../refresh/plans/Plans';
import type { Executor } from '../../refresh/runner/createExecutor';
import { AlertOperations } from './AlertOperations';
import { CheckOperations } from './CheckOperations';
import { DashboardOperations } from './DashboardOperations';
import { DataOperations } from './DataOperations';
import { DoctorOperations } from './DoctorOperations';
import { KeyOperations } from './KeyOperations';
import { OutsideOperations } from './OutsideOperations';
import { OverviewOperations } from './OverviewOperations';
import { PlanOperations } from './PlanOperations';
import { Presenter } from './Presenter';
import { RunOperations } from './RunOperations';
import { SettingsOperations } from './SettingsOperations';
import { SourceOperations } from './SourceOperations';

/** Everything a caller can ask for, with the access rules applied. */
export interface Operations {
  alerts: AlertOperations;
  checks: CheckOperations;
  dashboards: DashboardOperations;
  data: DataOperations;
  doctor: DoctorOperations;
  keys: KeyOperations;
  outside: OutsideOperations;
  overview: OverviewOperations;
  plans: PlanOperations;
  runs: RunOperations;
  settings: SettingsOperations;
  sources: SourceOperations;
}

export function createOperations(
  context: Context,
  {
    board,
    executor,
    plans,
    discovery,
  }: {
    board: Board;
    executor: Executor;
    plans: Plans;
    discovery: DiscoveryService;
  },
): Operations {
  const presenter = new Presenter(context, board, executor.snapshots);
  const dashboards = new DashboardOperations(context, board, presenter);
  const sources = new SourceOperations(context, presenter, executor);
  return {
    alerts: new AlertOperations(context, presenter),
    checks: new CheckOperations(context, executor),
    dashboards,
    data: new DataOperations(context, executor),
    doctor: new DoctorOperations(context, sources, executor),
    keys: new KeyOperations(context, discovery),
    outside: new OutsideOperations(context, presenter),
    overview: new OverviewOperations(context, board),
    plans: new PlanOperations(context, plans),
    runs: new RunOperations(context, board, presenter, () =>
      executor.runner.wake(),
    ),
    settings: new SettingsOperations(context, dashboards),
    sources,
  };
}
