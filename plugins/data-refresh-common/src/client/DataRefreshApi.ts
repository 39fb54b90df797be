import type {
  ActivityPage,
  ActivityQuery,
  AssigneeBody,
  BulkBody,
  BulkResult,
  CheckList,
  CheckProposals,
  CheckSeries,
  CompareQuery,
  CompareRunsQuery,
  Comparison,
  ConnectionTest,
  Dashboard,
  DashboardDetail,
  DashboardRunsQuery,
  DashboardsQuery,
  DataQuery,
  DatasetRows,
  Diagnosis,
  DismissalBody,
  Facets,
  Following,
  Incident,
  IncidentDetail,
  IncidentEvent,
  IncidentsQuery,
  Key,
  KeyBody,
  Lineage,
  MaintenanceBody,
  MaintenanceWindow,
  MuteBody,
  NewKey,
  NewProjectKey,
  NoteBody,
  Page,
  PageQuery,
  Plan,
  Project,
  ProjectKey,
  QueuedIncident,
  Reliability,
  ReliabilityQuery,
  Run,
  RunComparison,
  RunnerSummary,
  RunsQuery,
  SchedulePreview,
  SchedulePreviewBody,
  ScopeQuery,
  SettingsBody,
  SourceSummary,
  StartRunBody,
  StatusCheck,
  Summary,
  SuspensionBody,
  Timeline,
  TimelineQuery,
  TroubledPart,
  VerdictHistory,
} from '../api';

/**
 * The operations of the backend's HTTP API.
 *
 * @public
 */
export interface DataRefreshApi {
  getSummary(query?: ScopeQuery): Promise<Summary>;
  getFacets(query?: ScopeQuery): Promise<Facets>;
  listDashboards(query?: DashboardsQuery): Promise<Page<Dashboard>>;
  getDashboard(entityRef: string): Promise<DashboardDetail>;
  listRuns(query?: RunsQuery): Promise<Page<Run>>;
  listDashboardRuns(
    entityRef: string,
    query?: DashboardRunsQuery,
  ): Promise<Page<Run>>;
  getRun(id: string): Promise<Run>;
  /** Rejects with a 409 `ResponseError` while another run is in flight. */
  startRun(entityRef: string, body?: StartRunBody): Promise<Run>;
  cancelRun(id: string): Promise<Run>;
  listChecks(entityRef: string): Promise<CheckList>;
  runChecks(entityRef: string): Promise<CheckList>;
  /** A check's measured values and their bands, for those who may read the data. */
  getCheckSeries(entityRef: string, check: string): Promise<CheckSeries>;
  /** Accepts what a monitor has failed on. If it holds data back, this starts a run. */
  markNormal(entityRef: string, check: string): Promise<CheckList>;
  /** The parts of a refresh elsewhere that are failed, skipped or late. */
  listTroubledParts(entityRef: string): Promise<Page<TroubledPart>>;
  /** Forgets what has so far been reported of some parts and tests. */
  dismiss(entityRef: string, body: DismissalBody): Promise<Dashboard>;
  /** Profiles the served data, which takes a moment. */
  proposeChecks(entityRef: string): Promise<CheckProposals>;
  getDiagnosis(entityRef: string): Promise<Diagnosis>;
  getLineage(entityRef: string): Promise<Lineage>;
  /** Newest first. */
  listIncidents(entityRef: string, query?: PageQuery): Promise<Page<Incident>>;
  /** Acknowledges every open incident; a 409 if there is none. */
  acknowledge(entityRef: string): Promise<Dashboard>;
  mute(entityRef: string, body: MuteBody): Promise<Dashboard>;
  unmute(entityRef: string): Promise<Dashboard>;
  getFollowing(entityRef: string): Promise<Following>;
  follow(entityRef: string): Promise<Following>;
  unfollow(entityRef: string): Promise<Following>;
  /** The incidents of all dashboards: open ones by tier, or closed ones with the latest first. */
  queryIncidents(query?: IncidentsQuery): Promise<Page<QueuedIncident>>;
  getIncident(id: string): Promise<IncidentDetail>;
  acknowledgeIncident(id: string): Promise<IncidentDetail>;
  assignIncident(id: string, body: AssigneeBody): Promise<IncidentDetail>;
  addNote(id: string, body: NoteBody): Promise<IncidentEvent>;
  removeNote(id: string, noteId: string): Promise<IncidentDetail>;
  /** Resolves even if some incidents are refused, and says which. */
  actOnIncidents(body: BulkBody): Promise<BulkResult>;
  /** The windows that are in force or still to come. */
  listMaintenance(query?: ScopeQuery): Promise<Page<MaintenanceWindow>>;
  planMaintenance(body: MaintenanceBody): Promise<MaintenanceWindow>;
  /** Ends a window now, or calls it off. */
  endMaintenance(id: string): Promise<MaintenanceWindow>;
  listProjects(): Promise<Page<Project>>;
  listProjectKeys(project: string): Promise<Page<ProjectKey>>;
  createProjectKey(project: string): Promise<NewProjectKey>;
  revokeProjectKey(project: string, id: string): Promise<ProjectKey>;
  listPlans(): Promise<Page<Plan>>;
  suspendPlan(name: string, body: SuspensionBody): Promise<Plan>;
  resumePlan(name: string): Promise<Plan>;
  changeSettings(
    entityRef: string,
    body: SettingsBody,
  ): Promise<DashboardDetail>;
  revertSettings(entityRef: string): Promise<DashboardDetail>;
  previewSchedule(
    entityRef: string,
    body: SchedulePreviewBody,
  ): Promise<SchedulePreview>;
  listKeys(entityRef: string): Promise<Page<Key>>;
  createKey(entityRef: string, body: KeyBody): Promise<NewKey>;
  revokeKey(entityRef: string, id: string): Promise<Key>;
  getTimeline(query?: TimelineQuery): Promise<Timeline>;
  /** How reliable each team, tier and dashboard was in a period. */
  getReliability(query?: ReliabilityQuery): Promise<Reliability>;
  /** The same report as CSV, with a line for each dashboard. */
  downloadReliability(query?: ReliabilityQuery): Promise<Blob>;
  /** A dashboard's verdicts over the last 90 days. */
  getVerdictHistory(entityRef: string): Promise<VerdictHistory>;
  listActivity(query?: ActivityQuery): Promise<ActivityPage>;
  listSources(query?: ScopeQuery): Promise<Page<SourceSummary>>;
  testSource(name: string): Promise<ConnectionTest>;
  listRunners(): Promise<Page<RunnerSummary>>;
  /** Which datasets differ between two runs. */
  compareRuns(
    entityRef: string,
    query: CompareRunsQuery,
  ): Promise<RunComparison>;
  compare(
    entityRef: string,
    dataset: string,
    query: Omit<CompareQuery, 'format' | 'exact'>,
  ): Promise<Comparison>;
  /** Every row that differs, as CSV. */
  downloadComparison(
    entityRef: string,
    dataset: string,
    query: Omit<CompareQuery, 'format' | 'limit' | 'offset'>,
  ): Promise<Blob>;
  /** The address that takes a data key, which says whose data it is. */
  getKeyedDataUrl(dataset: string, query?: DataQuery): Promise<string>;
  /** The address that takes a Backstage token. */
  getDataUrl(
    entityRef: string,
    dataset: string,
    query?: DataQuery,
  ): Promise<string>;
  /** Has a watched dashboard's tool asked now, and waits for its answer. */
  checkStatus(entityRef: string): Promise<StatusCheck>;
  getRows(
    entityRef: string,
    dataset: string,
    query?: Omit<DataQuery, 'format'>,
  ): Promise<DatasetRows>;
  downloadData(
    entityRef: string,
    dataset: string,
    query: DataQuery,
  ): Promise<Blob>;
}
