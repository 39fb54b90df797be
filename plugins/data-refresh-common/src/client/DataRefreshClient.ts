import { parseEntityRef } from '@backstage/catalog-model';
import { NotFoundError } from '@backstage/errors';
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
  ArtifactQuery,
  ArtifactReceipt,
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
  DoctorReport,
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
  Receipt,
  Reliability,
  ReliabilityQuery,
  ReportBody,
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
  Target,
  Timeline,
  TimelineQuery,
  TroubledPart,
  VerdictHistory,
} from '../api';
import { quote } from '../definition/suggest';
import type { DataRefreshApi } from './DataRefreshApi';
import { readError, readJson } from './readReply';

/**
 * Backstage's discovery and fetch APIs, or anything of the same shape.
 *
 * @public
 */
export interface DataRefreshClientOptions {
  discoveryApi: { getBaseUrl(pluginId: string): Promise<string> };
  fetchApi: { fetch: typeof fetch };
}

type Query = Record<
  string,
  string | number | boolean | (string | number)[] | undefined
>;

function dashboardPath(entityRef: string, ...rest: string[]): string[] {
  try {
    const { kind, namespace, name } = parseEntityRef(entityRef, {
      defaultKind: 'resource',
    });
    return ['dashboards', kind, namespace, name, ...rest];
  } catch {
    throw new NotFoundError(`${quote(entityRef)} is not an entity ref.`);
  }
}

/**
 * Calls the backend's HTTP API.
 *
 * @public
 */
export class DataRefreshClient implements DataRefreshApi {
  constructor(private readonly options: DataRefreshClientOptions) {}

  getSummary(query?: ScopeQuery): Promise<Summary> {
    return this.get(['summary'], query);
  }

  getFacets(query?: ScopeQuery): Promise<Facets> {
    return this.get(['facets'], query);
  }

  listDashboards(query?: DashboardsQuery): Promise<Page<Dashboard>> {
    return this.get(['dashboards'], query);
  }

  getDashboard(entityRef: string): Promise<DashboardDetail> {
    return this.get(dashboardPath(entityRef));
  }

  listRuns(query?: RunsQuery): Promise<Page<Run>> {
    return this.get(['runs'], query);
  }

  listDashboardRuns(
    entityRef: string,
    query?: DashboardRunsQuery,
  ): Promise<Page<Run>> {
    return this.get(dashboardPath(entityRef, 'runs'), query);
  }

  getRun(id: string): Promise<Run> {
    return this.get(['runs', id]);
  }

  startRun(entityRef: string, body?: StartRunBody): Promise<Run> {
    return this.send('POST', dashboardPath(entityRef, 'runs'), body);
  }

  cancelRun(id: string): Promise<Run> {
    return this.send('POST', ['runs', id, 'cancel']);
  }

  listChecks(entityRef: string): Promise<CheckList> {
    return this.get(dashboardPath(entityRef, 'checks'));
  }

  runChecks(entityRef: string): Promise<CheckList> {
    return this.send('POST', dashboardPath(entityRef, 'checks', 'run'));
  }

  getCheckSeries(entityRef: string, check: string): Promise<CheckSeries> {
    return this.get(dashboardPath(entityRef, 'checks', 'series'), { check });
  }

  markNormal(entityRef: string, check: string): Promise<CheckList> {
    return this.send('POST', dashboardPath(entityRef, 'checks', 'normal'), {
      check,
    });
  }

  listTroubledParts(entityRef: string): Promise<Page<TroubledPart>> {
    return this.get(dashboardPath(entityRef, 'troubled-parts'));
  }

  dismiss(entityRef: string, body: DismissalBody): Promise<Dashboard> {
    return this.send('POST', dashboardPath(entityRef, 'dismissals'), body);
  }

  proposeChecks(entityRef: string): Promise<CheckProposals> {
    return this.get(dashboardPath(entityRef, 'checks', 'proposals'));
  }

  getDiagnosis(entityRef: string): Promise<Diagnosis> {
    return this.get(dashboardPath(entityRef, 'diagnosis'));
  }

  getLineage(entityRef: string): Promise<Lineage> {
    return this.get(dashboardPath(entityRef, 'lineage'));
  }

  listIncidents(entityRef: string, query?: PageQuery): Promise<Page<Incident>> {
    return this.get(dashboardPath(entityRef, 'incidents'), query);
  }

  acknowledge(entityRef: string): Promise<Dashboard> {
    return this.send('POST', dashboardPath(entityRef, 'acknowledge'));
  }

  mute(entityRef: string, body: MuteBody): Promise<Dashboard> {
    return this.send('PUT', dashboardPath(entityRef, 'mute'), body);
  }

  unmute(entityRef: string): Promise<Dashboard> {
    return this.send('DELETE', dashboardPath(entityRef, 'mute'));
  }

  queryIncidents(query?: IncidentsQuery): Promise<Page<QueuedIncident>> {
    return this.get(['incidents'], query);
  }

  getIncident(id: string): Promise<IncidentDetail> {
    return this.get(['incidents', id]);
  }

  acknowledgeIncident(id: string): Promise<IncidentDetail> {
    return this.send('POST', ['incidents', id, 'acknowledge']);
  }

  assignIncident(id: string, body: AssigneeBody): Promise<IncidentDetail> {
    return this.send('PUT', ['incidents', id, 'assignee'], body);
  }

  addNote(id: string, body: NoteBody): Promise<IncidentEvent> {
    return this.send('POST', ['incidents', id, 'notes'], body);
  }

  removeNote(id: string, noteId: string): Promise<IncidentDetail> {
    return this.send('DELETE', ['incidents', id, 'notes', noteId]);
  }

  actOnIncidents(body: BulkBody): Promise<BulkResult> {
    return this.send('POST', ['incidents', 'bulk'], body);
  }

  listMaintenance(query?: ScopeQuery): Promise<Page<MaintenanceWindow>> {
    return this.get(['maintenance'], query);
  }

  planMaintenance(body: MaintenanceBody): Promise<MaintenanceWindow> {
    return this.send('POST', ['maintenance'], body);
  }

  endMaintenance(id: string): Promise<MaintenanceWindow> {
    return this.send('DELETE', ['maintenance', id]);
  }

  getFollowing(entityRef: string): Promise<Following> {
    return this.get(dashboardPath(entityRef, 'follow'));
  }

  follow(entityRef: string): Promise<Following> {
    return this.send('PUT', dashboardPath(entityRef, 'follow'));
  }

  unfollow(entityRef: string): Promise<Following> {
    return this.send('DELETE', dashboardPath(entityRef, 'follow'));
  }

  listProjects(): Promise<Page<Project>> {
    return this.get(['projects']);
  }

  listProjectKeys(project: string): Promise<Page<ProjectKey>> {
    return this.get(['projects', project, 'keys']);
  }

  createProjectKey(project: string): Promise<NewProjectKey> {
    return this.send('POST', ['projects', project, 'keys']);
  }

  revokeProjectKey(project: string, id: string): Promise<ProjectKey> {
    return this.send('DELETE', ['projects', project, 'keys', id]);
  }

  listPlans(): Promise<Page<Plan>> {
    return this.get(['plans']);
  }

  suspendPlan(name: string, body: SuspensionBody): Promise<Plan> {
    return this.send('PUT', ['plans', name, 'suspension'], body);
  }

  resumePlan(name: string): Promise<Plan> {
    return this.send('DELETE', ['plans', name, 'suspension']);
  }

  changeSettings(
    entityRef: string,
    body: SettingsBody,
  ): Promise<DashboardDetail> {
    return this.send('PATCH', dashboardPath(entityRef, 'settings'), body);
  }

  revertSettings(entityRef: string): Promise<DashboardDetail> {
    return this.send('DELETE', dashboardPath(entityRef, 'settings'));
  }

  previewSchedule(
    entityRef: string,
    body: SchedulePreviewBody,
  ): Promise<SchedulePreview> {
    return this.send(
      'POST',
      dashboardPath(entityRef, 'schedule-preview'),
      body,
    );
  }

  listKeys(entityRef: string): Promise<Page<Key>> {
    return this.get(dashboardPath(entityRef, 'keys'));
  }

  createKey(entityRef: string, body: KeyBody): Promise<NewKey> {
    return this.send('POST', dashboardPath(entityRef, 'keys'), body);
  }

  revokeKey(entityRef: string, id: string): Promise<Key> {
    return this.send('DELETE', dashboardPath(entityRef, 'keys', id));
  }

  getTimeline(query?: TimelineQuery): Promise<Timeline> {
    return this.get(['timeline'], query);
  }

  getReliability(query?: ReliabilityQuery): Promise<Reliability> {
    return this.get(['reliability'], query);
  }

  downloadReliability(query?: ReliabilityQuery): Promise<Blob> {
    return this.download(['reliability'], { ...query, format: 'csv' });
  }

  getVerdictHistory(entityRef: string): Promise<VerdictHistory> {
    return this.get(dashboardPath(entityRef, 'verdicts'));
  }

  listActivity(query?: ActivityQuery): Promise<ActivityPage> {
    return this.get(['activity'], query);
  }

  listSources(query?: ScopeQuery): Promise<Page<SourceSummary>> {
    return this.get(['sources'], query);
  }

  testSource(name: string): Promise<ConnectionTest> {
    return this.send('POST', ['sources', name, 'test']);
  }

  listRunners(): Promise<Page<RunnerSummary>> {
    return this.get(['runners']);
  }

  listTargets(source: string): Promise<Page<Target>> {
    return this.get(['sources', source, 'targets']);
  }

  getDoctorReport(): Promise<DoctorReport> {
    return this.get(['doctor']);
  }

  report(entityRef: string, body: ReportBody): Promise<Receipt> {
    return this.send('POST', dashboardPath(entityRef, 'reports'), body);
  }

  reportDbt(entityRef: string, artifact: object): Promise<Receipt> {
    return this.send(
      'POST',
      dashboardPath(entityRef, 'reports', 'dbt'),
      artifact,
    );
  }

  compareRuns(
    entityRef: string,
    query: CompareRunsQuery,
  ): Promise<RunComparison> {
    return this.get(dashboardPath(entityRef, 'compare'), query);
  }

  /** Posts one of a dbt project's artifacts, compressed with gzip. */
  async postArtifact(
    project: string,
    gzipped: Blob,
    query: ArtifactQuery = {},
  ): Promise<ArtifactReceipt> {
    const headers = {
      'Content-Type': 'application/json',
      'Content-Encoding': 'gzip',
    };
    const init = { method: 'POST', headers, body: gzipped };
    return (
      await this.request(['projects', project, 'artifacts'], query, init)
    ).json();
  }

  compare(
    entityRef: string,
    dataset: string,
    query: Omit<CompareQuery, 'format' | 'exact'>,
  ): Promise<Comparison> {
    return this.get(dashboardPath(entityRef, 'compare', dataset), query);
  }

  downloadComparison(
    entityRef: string,
    dataset: string,
    query: Omit<CompareQuery, 'format' | 'limit' | 'offset'>,
  ): Promise<Blob> {
    const path = dashboardPath(entityRef, 'compare', dataset);
    return this.download(path, { ...query, format: 'csv' });
  }

  getKeyedDataUrl(dataset: string, query?: DataQuery): Promise<string> {
    return this.urlOf(['keyed', 'data', dataset], query);
  }

  getDataUrl(
    entityRef: string,
    dataset: string,
    query?: DataQuery,
  ): Promise<string> {
    return this.urlOf(dashboardPath(entityRef, 'data', dataset), query);
  }

  checkStatus(entityRef: string): Promise<StatusCheck> {
    return this.send('POST', dashboardPath(entityRef, 'check-status'));
  }

  getRows(
    entityRef: string,
    dataset: string,
    query?: Omit<DataQuery, 'format'>,
  ): Promise<DatasetRows> {
    return this.get(dashboardPath(entityRef, 'data', dataset), query);
  }

  downloadData(
    entityRef: string,
    dataset: string,
    query: DataQuery,
  ): Promise<Blob> {
    return this.download(dashboardPath(entityRef, 'data', dataset), query);
  }

  private async download(path: string[], query: Query): Promise<Blob> {
    return (await this.request(path, query, { method: 'GET' })).blob();
  }

  private async get<T>(path: string[], query: Query = {}): Promise<T> {
    return readJson(await this.request(path, query, { method: 'GET' }));
  }

  private async send<T>(
    method: string,
    path: string[],
    body: object = {},
  ): Promise<T> {
    const headers = { 'Content-Type': 'application/json' };
    const init = { method, headers, body: JSON.stringify(body) };
    return readJson(await this.request(path, {}, init));
  }

  private async request(
    path: string[],
    query: Query,
    init: RequestInit,
  ): Promise<Response> {
    const response = await this.options.fetchApi.fetch(
      await this.urlOf(path, query),
      init,
    );
    if (!response.ok) {
      throw await readError(response);
    }
    return response;
  }

  private async urlOf(path: string[], query: Query = {}): Promise<string> {
    const base = await this.options.discoveryApi.getBaseUrl('data-refresh');
    const url = new URL([base, ...path.map(encodeURIComponent)].join('/'));
    for (const [name, given] of Object.entries(query)) {
      for (const value of [given ?? []].flat()) {
        url.searchParams.append(name, String(value));
      }
    }
    return url.toString();
  }
}
