import { ResponseError } from '@backstage/errors';
import {
  DASHBOARD_STATES,
  ITEM_TYPES,
  VERDICTS,
  type CheckList,
  type CheckProposals,
  type Dashboard,
  type DashboardDetail,
  type DataRefreshApi,
  type Dataset,
  type DatasetRows,
  type Diagnosis,
  type Page,
  type Run,
  type Summary,
} from 'backstage-plugin-data-refresh-common/internal';
import { HOUR } from '../format/time';
import { anActiveRun, at } from './fixtures';

/** What the fake backend holds. Tests change it between polls. */
export interface World {
  dashboards: Dashboard[];
  runs: Run[];
  data: Pick<DatasetRows, 'columns' | 'rows'>;
  datasets: Dataset[];
  /** What a dashboard's own page adds to its row. */
  detail?: Partial<DashboardDetail>;
  checks: Partial<CheckList>;
  proposals: CheckProposals;
  diagnosis: Diagnosis;
  summary: Partial<Summary>;
  /** How far the server's clock is ahead of the browser's. */
  skew: number;
  outage?: 'error' | 'hang';
}

export function refusal(status: number, message: string): Promise<Error> {
  const body = { error: { name: 'Error', message }, response: {} };
  const headers = { 'content-type': 'application/json' };
  return ResponseError.fromResponse(
    new Response(JSON.stringify(body), { status, headers }),
  );
}

function pageOf<T>(
  all: T[],
  { limit = 50, cursor = '0' }: { limit?: number; cursor?: string } = {},
): Page<T> {
  const end = Number(cursor) + limit;
  return {
    items: all.slice(Number(cursor), end),
    totalItems: all.length,
    pageInfo: end < all.length ? { nextCursor: String(end) } : {},
  };
}

function countBy<K extends string>(
  keys: readonly K[],
  found: K[],
): Record<K, number> {
  return Object.fromEntries(
    keys.map(key => [key, found.filter(each => each === key).length]),
  ) as Record<K, number>;
}

function summaryOf({ dashboards, skew, summary }: World): Summary {
  const now = new Date(Date.now() + skew).toISOString();
  const attention = dashboards.filter(({ needsAttention }) => needsAttention);

  return {
    now,
    total: dashboards.length,
    counts: countBy(
      VERDICTS,
      dashboards.map(({ verdict }) => verdict),
    ),
    states: countBy(
      DASHBOARD_STATES,
      dashboards.map(({ state }) => state),
    ),
    types: Object.fromEntries(
      ITEM_TYPES.map(type => {
        const all = dashboards.filter(each => each.type === type);
        const counts = countBy(
          VERDICTS,
          all.map(({ verdict }) => verdict),
        );
        const needy = attention.filter(each => each.type === type);
        return [type, { total: all.length, attention: needy.length, counts }];
      }),
    ) as Summary['types'],
    inProgress: dashboards.filter(({ activeRun }) => activeRun).length,
    attention: {
      total: attention.length,
      counts: countBy(
        VERDICTS,
        attention.map(({ verdict }) => verdict),
      ),
      items: attention.slice(0, 3),
    },
    lapses: [],
    admin: false,
    changesAt: null,
    nextRunAt: dashboards[0]?.nextRunAt ?? null,
    scheduler: { lastSweepAt: now, delayed: false },
    unresolvedLinks: [],
    ...summary,
  };
}

/** Answers from `world`. It pages, but leaves filtering to the real backend. */
export function fakeApi(world: World): jest.Mocked<DataRefreshApi> {
  function route<A extends unknown[], R>(
    answer: (...args: A) => R | undefined,
  ): jest.Mock<Promise<R>, A> {
    return jest.fn(async (...args) => {
      if (world.outage === 'hang') {
        await new Promise(() => {});
      }
      if (world.outage === 'error') {
        throw new TypeError('Failed to fetch');
      }
      return answer(...args) ?? Promise.reject(await refusal(404, 'Not found'));
    });
  }
  const runOf = (id: string): Run | undefined =>
    world.runs.find(run => run.id === id);
  const listChecks = (): CheckList => ({
    items: [],
    pageInfo: {},
    inProgress: false,
    coverage: [],
    ...world.checks,
  });

  return {
    getSummary: route(() => summaryOf(world)),
    getFacets: route(() => ({
      owners: ['group:default/finance', 'group:default/sales'],
      sources: ['exports', 'warehouse'],
      types: [...new Set(world.dashboards.map(({ type }) => type))],
      projects: world.dashboards.flatMap(({ project }) => project ?? []),
      tags: world.dashboards.flatMap(({ tags }) => tags),
    })),
    listDashboards: route(query => pageOf(world.dashboards, query)),
    getDashboard: route(ref => {
      const found = world.dashboards.find(({ entityRef }) => entityRef === ref);
      return (
        found && {
          ...found,
          datasets: world.datasets,
          totals: { rows: 1200, bytes: 34_500 },
          target: null,
          settings: null,
          ...world.detail,
        }
      );
    }),
    listRuns: route(query => pageOf(world.runs, query)),
    listDashboardRuns: route((ref, query) =>
      pageOf(
        world.runs.filter(({ entityRef }) => entityRef === ref),
        query,
      ),
    ),
    getRun: route(runOf),
    startRun: route(entityRef => {
      const activeRun = anActiveRun({ entityRef, trigger: 'on_demand' });
      world.dashboards = world.dashboards.map(dashboard =>
        dashboard.entityRef === entityRef
          ? { ...dashboard, activeRun }
          : dashboard,
      );
      return activeRun;
    }),
    cancelRun: route(id => anActiveRun({ id, cancelRequested: true })),
    listChecks: route(listChecks),
    runChecks: route(() => {
      world.checks = { ...world.checks, inProgress: true };
      return listChecks();
    }),
    getCheckSeries: route(() => ({ items: [] })),
    markNormal: route(listChecks),
    listTroubledParts: route(() => ({ items: [], pageInfo: {} })),
    dismiss: route(() => undefined),
    proposeChecks: route(() => world.proposals),
    getDiagnosis: route(() => world.diagnosis),
    getLineage: route(() => ({ nodes: [], edges: [] })),
    getRows: route((_ref, _dataset, query) => {
      const { offset = 0, limit = Infinity, run = '' } = query ?? {};
      const { columns, rows } = world.data;
      return {
        columns,
        rows: rows.slice(offset, offset + limit),
        totalRows: rows.length,
        runId: run,
        refreshedAt: at(0),
      };
    }),
    downloadData: route(() => new Blob(['month,arr'])),
    getDataUrl: route((_ref, dataset) => `https://example.com/data/${dataset}`),
    previewSchedule: route(() => ({
      runs: [{ at: at(HOUR), isRetry: false }],
    })),
    checkStatus: jest.fn(),
    listIncidents: jest.fn(),
    acknowledge: jest.fn(),
    mute: jest.fn(),
    unmute: jest.fn(),
    getFollowing: route(() => ({ following: false })),
    follow: jest.fn(),
    unfollow: jest.fn(),
    queryIncidents: route(() => ({ items: [], pageInfo: {} })),
    getIncident: jest.fn(),
    acknowledgeIncident: jest.fn(),
    assignIncident: jest.fn(),
    addNote: jest.fn(),
    removeNote: jest.fn(),
    actOnIncidents: jest.fn(),
    listMaintenance: route(() => ({ items: [], pageInfo: {} })),
    planMaintenance: jest.fn(),
    endMaintenance: jest.fn(),
    listProjects: route(() => ({ items: [], pageInfo: {} })),
    listProjectKeys: jest.fn(),
    createProjectKey: jest.fn(),
    revokeProjectKey: jest.fn(),
    listPlans: jest.fn(),
    suspendPlan: jest.fn(),
    resumePlan: jest.fn(),
    changeSettings: jest.fn(),
    revertSettings: jest.fn(),
    listKeys: jest.fn(),
    createKey: jest.fn(),
    revokeKey: jest.fn(),
    getTimeline: jest.fn(),
    getReliability: jest.fn(),
    downloadReliability: jest.fn(),
    getVerdictHistory: route(() => ({
      timezone: 'UTC',
      trusted: null,
      days: [],
      items: [],
    })),
    listActivity: jest.fn(),
    listSources: jest.fn(),
    testSource: jest.fn(),
    listRunners: jest.fn(),
    compare: jest.fn(),
    compareRuns: jest.fn(),
    downloadComparison: route(() => new Blob(['change,month,arr'])),
    getKeyedDataUrl: route(
      dataset => `https://example.com/keyed/data/${dataset}`,
    ),
  };
}
