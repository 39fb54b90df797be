import { parseEntityRef } from '@backstage/catalog-model';
import { ResponseError } from '@backstage/errors';
import type {
  Dashboard,
  DashboardDetail,
  DashboardRunsQuery,
  DashboardsQuery,
  DataQuery,
  DatasetRows,
  Facets,
  Page,
  Run,
  RunsQuery,
  ScopeQuery,
  Summary,
} from '../api';
import type { DataRefreshApi } from './DataRefreshApi';

export interface DataRefreshClientOptions {
  discoveryApi: { getBaseUrl(pluginId: string): Promise<string> };
  fetchApi: { fetch: typeof fetch };
}

type Query = Record<string, string | number | boolean | string[] | undefined>;

function dashboardPath(entityRef: string, ...rest: string[]): string[] {
  const { kind, namespace, name } = parseEntityRef(entityRef);
  return ['dashboards', kind, namespace, name, ...rest];
}

/** Calls the backend's HTTP API. */
export class DataRefreshClient implements DataRefreshApi {
  constructor(private readonly options: DataRefreshClientOptions) {}

  getSummary(query?: ScopeQuery): Promise<Summary> {
    return this.json('GET', ['summary'], query);
  }

  getFacets(query?: ScopeQuery): Promise<Facets> {
    return this.json('GET', ['facets'], query);
  }

  listDashboards(query?: DashboardsQuery): Promise<Page<Dashboard>> {
    return this.json('GET', ['dashboards'], query);
  }

  getDashboard(entityRef: string): Promise<DashboardDetail> {
    return this.json('GET', dashboardPath(entityRef));
  }

  listRuns(query?: RunsQuery): Promise<Page<Run>> {
    return this.json('GET', ['runs'], query);
  }

  listDashboardRuns(
    entityRef: string,
    query?: DashboardRunsQuery,
  ): Promise<Page<Run>> {
    return this.json('GET', dashboardPath(entityRef, 'runs'), query);
  }

  getRun(id: string): Promise<Run> {
    return this.json('GET', ['runs', id]);
  }

  startRun(entityRef: string): Promise<Run> {
    return this.json('POST', dashboardPath(entityRef, 'runs'));
  }

  cancelRun(id: string): Promise<Run> {
    return this.json('POST', ['runs', id, 'cancel']);
  }

  getRows(
    entityRef: string,
    dataset: string,
    query?: Omit<DataQuery, 'format'>,
  ): Promise<DatasetRows> {
    return this.json('GET', dashboardPath(entityRef, 'data', dataset), query);
  }

  async downloadData(
    entityRef: string,
    dataset: string,
    query: DataQuery,
  ): Promise<Blob> {
    const path = dashboardPath(entityRef, 'data', dataset);
    return (await this.request('GET', path, query)).blob();
  }

  private async json<T>(
    method: 'GET' | 'POST',
    path: string[],
    query?: Query,
  ): Promise<T> {
    return (await this.request(method, path, query)).json();
  }

  private async request(
    method: 'GET' | 'POST',
    path: string[],
    query: Query = {},
  ): Promise<Response> {
    const { discoveryApi, fetchApi } = this.options;
    const base = await discoveryApi.getBaseUrl('data-refresh');
    const url = new URL([base, ...path.map(encodeURIComponent)].join('/'));
    for (const [name, given] of Object.entries(query)) {
      for (const value of [given ?? []].flat()) {
        url.searchParams.append(name, String(value));
      }
    }

    const response = await fetchApi.fetch(url.toString(), { method });
    if (!response.ok) {
      throw await ResponseError.fromResponse(response);
    }
    return response;
  }
}
