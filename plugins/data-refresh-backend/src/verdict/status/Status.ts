import type {
  DashboardState,
  Deadline,
  Mute,
  RefreshKind,
  Schedule,
  TroubledPart,
} from 'backstage-plugin-data-refresh-common/internal';
import { column, Table, type RecordOf } from '../../platform/database/Table';

/** Where things stand with the tool in which a dashboard is watched. */
export interface Watch {
  /** The dashboard has no schedule of its own, so the tool's schedule counts. */
  followsTool: boolean;
  toolSchedule: Schedule;
  /** The tool has a schedule, but `toolSchedule` could not be made from it. */
  toolScheduleUnreadable?: boolean;
  toolSwitchedOff: boolean;
  scheduleReadAt: number | null;
  /** If the tool runs it after upstream: whether it has an upstream to be judged by. */
  hasUpstream?: boolean;
  /** When the upstream run that ended at `upstreamAt` started. */
  upstreamStartedAt?: number | null;
  /** When the next answer is due, and when to ask for it. */
  dueAt: number;
  askAt: number;
  /** Counts the requests to ask at once, so a poll can tell that one came meanwhile. */
  requests: number;
  /** The next poll is to read the schedule and the latest run again. */
  askInFull?: boolean;
  answeredAt: number | null;
  /** Since when the tool has failed to answer. `shared` means for every target. */
  silence: {
    since: number;
    at: number;
    reason: string;
    shared: boolean;
  } | null;
}

/** The parts of a refresh elsewhere that are in the worst state: the first few names, and how many there are. */
export interface WorstParts {
  state: TroubledPart['state'];
  names: string[];
  count: number;
}

/** What a dashboard reads apart from its upstreams. */
export interface UnknownReads {
  /** The names of the tables that nothing here watches. */
  tables: string[];
  /** Why some of its tables cannot be worked out, in sentences. */
  untold: string[];
}

/** A stretch of planned maintenance. Windows that overlap or adjoin make one stretch. */
export interface Maintenance {
  from: number;
  until: number;
  reason: string;
}

const { number, flag } = column;
const time = number.orNull;

/** The facts about one dashboard that its verdict and next run follow from. */
export const statusTable = new Table('status', {
  dashboardId: number,
  /** The transaction that last wrote the row. */
  stamp: number,
  /** The latest time that any writer's clock has shown. A migration clears it to have the deadlines worked out again. */
  writtenAt: time,
  /** The first deadline after that write. When it comes, a change is recorded for the history of verdicts. */
  changesAt: time,
  firstSeenAt: number,
  /** When the dashboard left the catalog. */
  removedAt: time,
  /** Rises when the dashboard is declared, removed or given other upstreams. */
  catalogRevision: number,
  unknownReads: column.json<UnknownReads>().orNull,

  // From the definition. While that is invalid, from the last valid one.
  invalid: flag,
  state: column.oneOf<DashboardState>(),
  schedule: column.json<Schedule>(),
  grace: number.orNull,
  deadline: column.oneOf<Deadline>(),
  version: number.orNull,
  kind: column.oneOf<RefreshKind>(),
  /** The portal starts the runs in the watched tool. */
  triggered: flag,
  watch: column.json<Watch>().orNull,

  lastSlotAt: time,
  /** The first slot not yet dealt with. An interval is counted from it. */
  nextSlotAt: time,
  /** When a missed slot made the data stale ahead of its deadline. */
  missedAt: time,
  /** One extra run is owed, for a lost slot or for data read during upstream trouble. */
  runOwed: flag,

  runCount: number,
  activeRunId: number.orNull,
  lastRunId: number.orNull,
  lastRunAt: time,
  /** When the last finished run started. */
  lastStartAt: time,
  servedRunId: number.orNull,
  /** The last run elsewhere that succeeded, even if it covered only some parts. */
  lastGoodRunId: number.orNull,
  lastSuccessAt: time,
  /** The served data was read while an upstream was in trouble. */
  readWhileBroken: flag,
  /** When it last stopped making the data of its dependants suspect. */
  recoveredAt: time,
  /** When an upstream was last in trouble, as of the last time that it lost one. */
  unlinkedTroubleAt: time,

  /** Failed runs since the last good one. */
  failures: number,
  failingSince: time,
  failedRunId: number.orNull,
  worstParts: column.json<WorstParts>().orNull,
  /** Each task that failed had posted failed models, which have incidents of their own. */
  failureExplained: flag,
  /** How many of those failures were of the current version. */
  backoff: number,
  retryAt: time,

  /** For `after: upstream`: the time of the upstream data that the next run is to read. */
  upstreamAt: time,
  /** For `after: upstream`: no schedule upstream says when the next run will be. */
  followsNoSchedule: flag,
  /** For `after: upstream`: since when the served data is older than every upstream's. */
  dueSince: time,

  /** The shortest `maxAge` among error checks. */
  maxAge: number.orNull,
  /** The earliest failure or expiry among error checks without `maxAge`. */
  checksPassUntil: time,
  /** When a check is next due to run apart from a refresh. */
  checksDueAt: time,
  checkRunId: number.orNull,

  /** The first of the dashboard's plans to lapse, and when. */
  plan: column.text.orNull,
  lapsesAt: time,

  /** The maintenance that covers the dashboard now, or else next. */
  maintenance: column.json<Maintenance>().orNull,
  /** When maintenance last ended, until what failed has run again. */
  maintenanceEndedAt: time,

  mute: column.json<Mute>().orNull,
  openIncidents: number,
  /** Trouble from the last run opens no incident until then. */
  quietUntil: time,
  /** After a resume, a repair or a schedule edit, Stale opens no incident until then. */
  catchingUpUntil: time,
  /** When the dashboard's incidents are next reviewed. */
  reviewAt: time,
  /** Any change calls for a review, even while the verdict is healthy. */
  reviewOnChange: flag,

  // Derived by `withDeadlines`. They are stored to be indexed, or are slow to work out.
  staleAt: time,
  nextRunAt: time,
  nextCheckAt: time,
  pollAt: time,
  maintenanceEndsAt: time,
});

export type Status = RecordOf<typeof statusTable>;

/** The status of a dashboard just seen, before its definition is applied. */
export function newStatus(dashboardId: number, now: number): Status {
  return statusTable.create({
    dashboardId,
    firstSeenAt: now,
    invalid: true,
    state: 'active',
    schedule: 'manual',
    deadline: 'schedule',
    kind: 'queried',
  });
}
