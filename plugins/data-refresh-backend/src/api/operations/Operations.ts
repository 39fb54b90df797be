import type { DiscoveryService } from '@backstage/backend-plugin-api';
import type { AlertContext } from '../../alerting/AlertContext';
import type { DiscoveryContext } from '../../discovery/Project';
import type { Watchers } from '../../external/watch/Watchers';
import type { Plans } from '../../refresh/plans/Plans';
import type { Executor } from '../../refresh/runner/createExecutor';
import type { Board } from '../../verdict/board/Board';
import { AlertOperations } from './AlertOperations';
import { ArtifactOperations } from './ArtifactOperations';
import { CheckOperations } from './CheckOperations';
import { ComparisonOperations } from './ComparisonOperations';
import { DashboardOperations } from './DashboardOperations';
import { DataOperations } from './DataOperations';
import { DoctorOperations } from './DoctorOperations';
import { IncidentOperations } from './IncidentOperations';
import { FollowOperations } from './FollowOperations';
import { KeyOperations } from './KeyOperations';
import { MaintenanceOperations } from './MaintenanceOperations';
import { OutsideOperations } from './OutsideOperations';
import { OverviewOperations } from './OverviewOperations';
import { PartOperations } from './PartOperations';
import { PlanOperations } from './PlanOperations';
import { Presenter } from './Presenter';
import { ProjectOperations } from './ProjectOperations';
import { ReaderOperations } from './ReaderOperations';
import { ResponseOperations } from './ResponseOperations';
import { ReliabilityOperations } from './ReliabilityOperations';
import { RunOperations } from './RunOperations';
import { SettingsOperations } from './SettingsOperations';
import { SourceOperations } from './SourceOperations';

/** Everything a caller can ask for, with the access rules applied. */
export interface Operations {
  alerts: AlertOperations;
  artifacts: ArtifactOperations;
  checks: CheckOperations;
  dashboards: DashboardOperations;
  data: DataOperations;
  comparisons: ComparisonOperations;
  doctor: DoctorOperations;
  incidents: IncidentOperations;
  follows: FollowOperations;
  keys: KeyOperations;
  maintenance: MaintenanceOperations;
  outside: OutsideOperations;
  overview: OverviewOperations;
  parts: PartOperations;
  plans: PlanOperations;
  projects: ProjectOperations;
  readers: ReaderOperations;
  responses: ResponseOperations;
  reliability: ReliabilityOperations;
  runs: RunOperations;
  settings: SettingsOperations;
  sources: SourceOperations;
}

export function createOperations(
  context: DiscoveryContext & AlertContext,
  board: Board,
  { tools, runner }: Executor,
  plans: Plans,
  watchers: Watchers,
  discovery: DiscoveryService,
): Operations {
  const presenter = new Presenter(context, board);
  const alerts = new AlertOperations(context, presenter);
  const incidents = new IncidentOperations(context, board);
  const runs = new RunOperations(context, board, presenter, () =>
    runner.wake(),
  );
  const follows = new FollowOperations(context, board);
  const dashboards = new DashboardOperations(
    context,
    board,
    presenter,
    follows,
  );
  const sources = new SourceOperations(
    context,
    board,
    presenter,
    tools,
    watchers,
  );
  return {
    alerts,
    artifacts: new ArtifactOperations(context),
    checks: new CheckOperations(context, tools),
    dashboards,
    data: new DataOperations(context, board, tools),
    comparisons: new ComparisonOperations(context, tools),
    doctor: new DoctorOperations(context, sources, tools),
    incidents,
    follows,
    keys: new KeyOperations(context, discovery),
    maintenance: new MaintenanceOperations(context, board),
    outside: new OutsideOperations(context, board, presenter),
    overview: new OverviewOperations(context, board),
    parts: new PartOperations(context, presenter),
    plans: new PlanOperations(context, plans),
    projects: new ProjectOperations(context, board, discovery),
    readers: new ReaderOperations(context, board),
    responses: new ResponseOperations(context, incidents, alerts, runs),
    runs,
    reliability: new ReliabilityOperations(context, board),
    settings: new SettingsOperations(context, dashboards),
    sources,
  };
}
