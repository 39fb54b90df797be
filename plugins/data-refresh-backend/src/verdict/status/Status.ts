import type {
  DashboardState,
  Mute,
  RefreshKind,
  Schedule,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { anyOf } from '../../platform/database/dialect';
import { Table, type Row } from '../../platform/database/Table';

/** Where things stand with the tool in which a dashboard is watched. */
export interface Watch {
  /** It has no schedule of its own, so the tool's counts. */
  followsTool: boolean;
  toolSchedule: Schedule;
  toolSwitchedOff: boolean;
  scheduleReadAt: number | null;
  /** When the next answer is due, and when to ask for it. */
  dueAt: number;
  askAt: number;
  answeredAt: number | null;
  /** Since when it has failed to answer. `shared` is a fault of the whole source. */
  silence: {
    since: number;
    at: number;
    reason: string;
    shared: boolean;
  } | null;
}

/** The facts about one dashboard that its verdict and next run follow from. */
export interface Status {
  dashboardId: number;
  firstSeenAt: number;
  /** When it left the catalog, unless it is there now. */
  removedAt: number | null;
  /** Counts the times that it was declared, removed or given other upstreams. */
  listings: number;
  invalid: boolean;
  state: DashboardState;
  /** With `grace` and `version`: as of the last valid definition. */
  schedule: Schedule;
  grace: number | null;
  version: number | null;
  kind: RefreshKind;
  /** We start its runs in the tool that we watch. */
  triggered: boolean;
  watch: Watch | null;

  lastSlotAt: number | null;
  /** The first slot not yet dealt with. An interval is counted from it. */
  nextSlotAt: number | null;
  /** When a missed slot made the data stale ahead of its deadline. */
  missedAt: number | null;

  /** Failed runs in a row. */
  failures: number;
  /** Those of them that the current version is to blame for. */
  backoff: number;
  retryAt: number | null;

  runCount: number;
  activeRunId: number | null;
  lastRunId: number | null;
  lastRunAt: number | null;
  failedRunId: number | null;
  servedRunId: number | null;
  lastSuccessAt: number | null;
  /** When the last finished run started. */
  lastStartAt: number | null;

  /** After upstream: when the least recent direct upstream last refreshed. */
  upstreamAt: number | null;
  /** After upstream: since when the served data has been behind them all. */
  dueSince: number | null;
  /** The served data was read while something upstream was in trouble. */
  readWhileBroken: boolean;
  /** It is owed one run, for that or for a lost slot, once nothing stands in the way. */
  runOwed: boolean;

  /** Of checks of severity `error`: the shortest `maxAge`. */
  maxAge: number | null;
  /** Of the others: when the first failed, or when its result will be too old. */
  checksFailAt: number | null;
  /** When a check next wants to run apart from a refresh. */
  checksDueAt: number | null;
  checkRunId: number | null;

  /** Of its plans, the first to stop it, and from when. */
  plan: string | null;
  lapsesAt: number | null;
  /** What its runs have taken in that month. */
  runTimeMonth: string | null;
  runTime: number;

  /** By all good runs. */
  rowsMoved: number;
  bytesMoved: number;

  failingSince: number | null;
  /** A person started the last run, so its trouble is no news until then. */
  watchedUntil: number | null;
  /** It has just been able to run again, so being stale is no news until then. */
  catchingUpUntil: number | null;
  /** Some check has its own route, and so can open an incident with a healthy verdict. */
  hasRoutedChecks: boolean;
  mute: Mute | null;
  openIncidents: number;
  /** Its own incident accounts for what happens downstream. */
  covering: boolean;
  /** What the last review of its incidents took it for; empty for healthy. */
  reviewedAs: string;
  reviewAt: number | null;

  // Derived from the rest, so that sweeps and verdicts only compare them with the time.
  scheduled: boolean;
  staleAt: number | null;
  nextRunAt: number | null;
  checkFailedAt: number | null;
  nextCheckAt: number | null;
  pollAt: number | null;
  unknownAt: number | null;
  switchedOff: boolean;
}

export const statusTable = new Table<Status>({
  dashboardId: 'number',
  firstSeenAt: 'number',
  removedAt: 'number',
  listings: 'number',
  invalid: 'boolean',
  state: 'text',
  schedule: 'json',
  grace: 'number',
  version: 'number',
  kind: 'text',
  triggered: 'boolean',
  watch: 'json',
  lastSlotAt: 'number',
  nextSlotAt: 'number',
  missedAt: 'number',
  failures: 'number',
  backoff: 'number',
  retryAt: 'number',
  runCount: 'number',
  activeRunId: 'number',
  lastRunId: 'number',
  lastRunAt: 'number',
  failedRunId: 'number',
  servedRunId: 'number',
  lastSuccessAt: 'number',
  lastStartAt: 'number',
  upstreamAt: 'number',
  dueSince: 'number',
  readWhileBroken: 'boolean',
  runOwed: 'boolean',
  maxAge: 'number',
  checksFailAt: 'number',
  checksDueAt: 'number',
  checkRunId: 'number',
  checkFailedAt: 'number',
  nextCheckAt: 'number',
  plan: 'text',
  lapsesAt: 'number',
  runTimeMonth: 'text',
  runTime: 'number',
  rowsMoved: 'number',
  bytesMoved: 'number',
  failingSince: 'number',
  watchedUntil: 'number',
  catchingUpUntil: 'number',
  hasRoutedChecks: 'boolean',
  mute: 'json',
  openIncidents: 'number',
  covering: 'boolean',
  reviewedAs: 'text',
  reviewAt: 'number',
  scheduled: 'boolean',
  staleAt: 'number',
  nextRunAt: 'number',
  pollAt: 'number',
  unknownAt: 'number',
  switchedOff: 'boolean',
});

export async function getStatuses(
  db: Knex,
  ids: number[],
): Promise<Map<number, Status>> {
  const rows: Row[] = ids.length
    ? await db('status').where(anyOf(db, 'dashboard_id', ids))
    : [];
  return new Map(
    rows.map(statusTable.fromRow).map(status => [status.dashboardId, status]),
  );
}

/** The status of a dashboard just seen, before its definition is applied. */
export function newStatus(dashboardId: number, now: number): Status {
  return {
    dashboardId,
    firstSeenAt: now,
    removedAt: null,
    listings: 0,
    invalid: true,
    state: 'active',
    schedule: 'manual',
    grace: null,
    version: null,
    kind: 'queried',
    triggered: false,
    watch: null,
    lastSlotAt: null,
    nextSlotAt: null,
    missedAt: null,
    failures: 0,
    backoff: 0,
    retryAt: null,
    runCount: 0,
    activeRunId: null,
    lastRunId: null,
    lastRunAt: null,
    failedRunId: null,
    servedRunId: null,
    lastSuccessAt: null,
    lastStartAt: null,
    upstreamAt: null,
    dueSince: null,
    readWhileBroken: false,
    runOwed: false,
    maxAge: null,
    checksFailAt: null,
    checksDueAt: null,
    checkRunId: null,
    checkFailedAt: null,
    nextCheckAt: null,
    plan: null,
    lapsesAt: null,
    runTimeMonth: null,
    runTime: 0,
    rowsMoved: 0,
    bytesMoved: 0,
    failingSince: null,
    watchedUntil: null,
    catchingUpUntil: null,
    hasRoutedChecks: false,
    mute: null,
    openIncidents: 0,
    covering: false,
    reviewedAs: '',
    reviewAt: null,
    scheduled: false,
    staleAt: null,
    nextRunAt: null,
    pollAt: null,
    unknownAt: null,
    switchedOff: false,
  };
}
