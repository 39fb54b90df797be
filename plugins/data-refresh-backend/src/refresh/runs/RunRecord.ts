import type {
  Failure,
  RefreshKind,
  Run,
  RunStatus,
  RunTrigger,
  Stream,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import type { LockedStatuses } from '../../verdict/status/reconcile';

/** Each thing that another tool has said of a run, with the rank of the report that said it. */
export type Reported = Record<string, { value: unknown; rank: number[] }>;

const { number, text, flag, json, oneOf } = column;

/** The queue, and the history. */
export const runsTable = new Table('runs', {
  id: number,
  dashboardId: number,
  /** Checks that run apart from a refresh share its queue, but leave no history. */
  purpose: oneOf<'refresh' | 'check'>(),
  kind: oneOf<RefreshKind>(),
  /** The run's id in another tool. */
  outsideId: text.orNull,
  reported: json<Reported>().orNull,
  /** The state of some part of a refresh elsewhere rests on this run. */
  decides: flag,
  /** An upstream was in trouble between this run's start elsewhere and the report of its end. */
  readWhileBroken: flag,
  counting: oneOf<Run['counting']>(),
  number,
  status: oneOf<RunStatus>(),
  trigger: oneOf<RunTrigger>(),
  priority: number,
  attempt: number,
  startedBy: text.orNull,
  source: text,
  /** The catalog location that declared the query. */
  location: text,
  version: number,
  slotAt: number.orNull,
  queuedAt: number,
  startedAt: number.orNull,
  finishedAt: number.orNull,
  runner: text.orNull,
  /** Proves which claim may write to a running run. */
  lease: text.orNull,
  leaseExpiresAt: number.orNull,
  cancelRequested: flag,
  waived: flag,
  /** The source had readers of its own, and only they may read the run's data. */
  restricted: flag,
  stages: json<Run['stages']>(),
  streams: json<Stream[]>(),
  samples: json<Run['samples']>(),
  rows: number.orNull,
  bytes: number.orNull,
  cost: json<NonNullable<Run['cost']>>().orNull,
  rowDelta: number.orNull,
  noChange: flag.orNull,
  warnings: json<string[]>(),
  failure: json<Failure>().orNull,
});

export type RunRecord = RecordOf<typeof runsTable>;

/** How far a run has come. */
export type RunProgress = Pick<
  RunRecord,
  'stages' | 'streams' | 'samples' | 'rows' | 'cost'
>;

/** Whether no runner has taken the run, and no tool has been asked to start it. */
export function isWaiting({ status, outsideId }: RunRecord): boolean {
  return status === 'queued' && outsideId === null;
}

/** The run's page in the tool that ran it. */
export function urlOf({ reported }: RunRecord): string | undefined {
  return reported?.url?.value as string | undefined;
}

export function getRuns(
  db: Knex,
  ids: (number | null)[],
): Promise<RunRecord[]> {
  return runsTable.find(db, { id: ids });
}

/** Reads runs and keeps claims and renewals off them until the transaction ends. */
export function lockRuns(
  tx: Knex.Transaction,
  ids: (number | null)[],
): Promise<RunRecord[]> {
  return runsTable.read(
    runsTable.where(tx, { id: ids }).orderBy('id').forUpdate(),
  );
}

/** Locks the refreshes, and the runs of checks, that some locked dashboards have in flight. */
export function lockActiveRuns(
  { tx, get }: LockedStatuses,
  ids: number[],
): Promise<RunRecord[]> {
  return lockRuns(
    tx,
    ids.flatMap(id => [get(id).activeRunId, get(id).checkRunId]),
  );
}

export async function updateRun(
  db: Knex,
  id: number,
  changes: Partial<RunRecord>,
): Promise<void> {
  await runsTable.update(db, { id }, changes);
}
