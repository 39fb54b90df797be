import type { Entity } from '@backstage/catalog-model';
import type {
  CheckResult,
  Dashboard,
  Lineage,
  LineageNode,
  Run,
  Upstream,
} from 'backstage-plugin-data-refresh-common';
import { HOUR, MINUTE } from '../format/time';

/** The server's clock when a test begins. */
export const NOW = Date.parse('2027-03-10T12:00:00Z');

/** The instant `offset` milliseconds after {@link NOW}. */
export function at(offset: number): string {
  return new Date(NOW + offset).toISOString();
}

/** A run of `revenue` that succeeded seven minutes ago. */
export function aRun(overrides: Partial<Run> = {}): Run {
  const start = -7 * MINUTE - 5000;
  return {
    id: `run-${overrides.number ?? 1}`,
    entityRef: 'resource:default/revenue',
    title: 'Revenue',
    number: 1,
    status: 'succeeded',
    trigger: 'scheduled',
    stage: 'publishing',
    stages: [{ stage: 'reading', startedAt: at(start + 1000) }],
    waitingFor: null,
    kind: 'queried',
    cancelRequested: false,
    waived: false,
    attempt: 1,
    startedBy: null,
    runner: null,
    source: 'warehouse',
    version: 1,
    slotAt: null,
    queuedAt: at(start),
    startedAt: at(start),
    finishedAt: at(start + 5000),
    rows: 1200,
    counting: 'landed',
    samples: [],
    bytes: 34_500,
    cost: null,
    rowDelta: null,
    noChange: null,
    warnings: [],
    failure: null,
    streams: [
      {
        name: 'main',
        state: 'succeeded',
        rows: 1200,
        startedAt: null,
        finishedAt: null,
      },
    ],
    hasSnapshot: true,
    can: { readData: true, run: true, manage: true },
    ...overrides,
  };
}

export function anActiveRun(overrides: Partial<Run> = {}): Run {
  return aRun({
    number: 2,
    status: 'queued',
    stage: 'queued',
    stages: [],
    startedAt: null,
    finishedAt: null,
    rows: null,
    bytes: null,
    hasSnapshot: false,
    ...overrides,
  });
}

/** A run in a watched tool, which has said only that it is running. */
export function anOutsideRun(overrides: Partial<Run> = {}): Run {
  return anActiveRun({
    kind: 'watched',
    source: 'airflow',
    status: 'running',
    trigger: 'external',
    stage: null,
    streams: [],
    ...overrides,
  });
}

/** An hourly dashboard that is up to date. */
export function aDashboard(overrides: Partial<Dashboard> = {}): Dashboard {
  const name = overrides.name ?? 'revenue';
  return {
    entityRef: `resource:default/${name}`,
    name,
    title: name[0].toUpperCase() + name.slice(1),
    type: 'dashboard',
    project: null,
    tags: [],
    owner: 'group:default/finance',
    source: 'warehouse',
    kind: 'queried',
    links: [],
    verdict: 'up_to_date',
    needsAttention: false,
    reason: 'Its last refresh succeeded on time.',
    problems: [],
    catalogWarnings: [],
    schedule: { every: '1h' },
    state: 'active',
    overridden: false,
    version: 1,
    nextRunAt: at(53.5 * MINUTE),
    nextRunIsRetry: false,
    staleAt: at(2 * HOUR),
    lastSuccessAt: at(-7 * MINUTE),
    consecutiveFailures: 0,
    failure: null,
    checks: { total: 0, passed: 0, pending: 0, failed: [], warned: [] },
    upstream: null,
    tier: 2,
    ownTier: 2,
    runbook: null,
    affects: 0,
    affected: [],
    deadline: 'schedule',
    openIncidents: 0,
    mute: null,
    maintenance: null,
    lapse: null,
    lastRun: null,
    activeRun: null,
    served: {
      runId: 'run-1',
      version: 1,
      rows: 1200,
      datasets: ['main'],
      runner: null,
      outdated: false,
    },
    can: { readData: true, run: true, manage: true },
    ...overrides,
  };
}

export function aFailingDashboard(
  overrides: Partial<Dashboard> = {},
): Dashboard {
  return aDashboard({
    name: 'churn',
    verdict: 'failing',
    needsAttention: true,
    consecutiveFailures: 1,
    lastSuccessAt: at(-5 * HOUR),
    nextRunAt: at(9.5 * MINUTE),
    nextRunIsRetry: true,
    failure: {
      class: 'schema_drift',
      reason: 'A column that dataset main names is gone.',
      detail: 'column "tier" does not exist',
    },
    ...overrides,
  });
}

/** A dashboard whose new data the check `grain` held back. */
export function aBlockedDashboard(
  overrides: Partial<Dashboard> = {},
): Dashboard {
  return aFailingDashboard({
    failure: { class: 'check_blocked', reason: 'The check "grain" failed.' },
    checks: { total: 1, passed: 0, pending: 0, failed: ['grain'], warned: [] },
    ...overrides,
  });
}

/** An upstream that is paused, and whose data has aged. */
export function anAgedUpstream(overrides: Partial<Upstream> = {}): Upstream {
  return {
    entityRef: 'resource:default/rates',
    title: 'Rates',
    verdict: 'paused',
    state: 'paused',
    trouble: 'stale',
    lastSuccessAt: at(-9 * HOUR),
    ...overrides,
  };
}

/** A grain check that passed with the last run. */
export function aCheck(overrides: Partial<CheckResult> = {}): CheckResult {
  return {
    name: 'grain',
    description: null,
    kind: 'grain',
    automatic: false,
    hasSeries: false,
    severity: 'error',
    blocking: false,
    dataset: 'main',
    table: null,
    sources: [],
    schedule: null,
    sql: ['select month from main group by month having count(*) > 1'],
    state: 'passed',
    message: 'There is one row for each month.',
    checkedAt: at(-7 * MINUTE),
    nextCheckAt: null,
    unpublished: false,
    totalRows: null,
    columns: [],
    rows: [],
    withheld: false,
    history: [],
    ...overrides,
  };
}

/** A component that links to the `revenue` dashboard. */
export function anEntity(): Entity {
  return {
    apiVersion: 'backstage.io/v1alpha1',
    kind: 'Component',
    metadata: {
      name: 'billing',
      annotations: { 'data-refresh/dashboards': 'revenue' },
    },
  };
}

/** The lineage of `subject` along some edges. Each node is a table that is up to date, unless overridden. */
export function aLineage(
  subject: string,
  edges: [from: string, to: string][],
  overrides: Record<string, Partial<LineageNode>> = {},
): Lineage {
  const places = new Map<string, Pick<LineageNode, 'side' | 'depth'>>([
    [subject, { side: 'self', depth: 0 }],
  ]);
  for (const [side, near, far] of [
    ['upstream', 1, 0],
    ['downstream', 0, 1],
  ] as const) {
    const leaving = Map.groupBy(edges, edge => edge[near]);
    const depths = new Map([[subject, 0]]);
    for (const [id, depth] of depths) {
      for (const { [far]: next } of leaving.get(id) ?? []) {
        depths.set(next, depths.get(next) ?? depth + 1);
        places.set(next, places.get(next) ?? { side, depth: depth + 1 });
      }
    }
  }
  return {
    nodes: [...places].map(([id, place]) => ({
      id,
      ...place,
      cause: false,
      visibility: 'shown',
      entityRef: `resource:default/${id}`,
      title: id,
      type: 'table',
      verdict: 'up_to_date',
      lastSuccessAt: null,
      unknownTables: [],
      untold: [],
      ...overrides[id],
    })),
    edges: edges.map(([from, to]) => ({ from, to })),
  };
}
