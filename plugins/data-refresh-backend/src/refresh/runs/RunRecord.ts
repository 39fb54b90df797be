import type {
  Failure,
  RefreshKind,
  Run,
  RunStatus,
  RunTrigger,
  Stream,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { anyOf } from '../../platform/database/dialect';
import { Table, type Row } from '../../platform/database/Table';

/** How far a run has come. */
export interface RunProgress {
  stages: Run['stages'];
  streams: Stream[];
  samples: Run['samples'];
  rows: number | null;
}

/** Each thing that another tool has said of a run, with the rank of the report that said it. */
export type Reported = Record<string, { value: unknown; rank: number[] }>;

export interface RunRecord extends RunProgress {
  id: number;
  dashboardId: number;
  /** Checks that run apart from a refresh share its queue, but leave no history. */
  purpose: 'refresh' | 'check';
  kind: RefreshKind;
  /** What another tool calls it. */
  outsideId: string | null;
  reported: Reported | null;
  counting: Run['counting'];
  number: number;
  status: RunStatus;
  trigger: RunTrigger;
  priority: number;
  attempt: number;
  startedBy: string | null;
  source: string;
  /** The catalog location that declared the query. */
  location: string;
  version: number;
  slotAt: number | null;
  queuedAt: number;
  startedAt: number | null;
  finishedAt: number | null;
  runner: string | null;
  /** Proves which claim may write to a running run. */
  lease: string | null;
  leaseExpiresAt: number | null;
  cancelRequested: boolean;
  waived: boolean;
  /** Its source had readers of its own, who alone may read what it yielded. */
  restricted: boolean;
  bytes: number | null;
  rowDelta: number | null;
  noChange: boolean | null;
  warnings: string[];
  failure: Failure | null;
}

export const runsTable = new Table<RunRecord>({
  id: 'number',
  dashboardId: 'number',
  purpose: 'text',
  kind: 'text',
  outsideId: 'text',
  reported: 'json',
  counting: 'text',
  number: 'number',
  status: 'text',
  trigger: 'text',
  priority: 'number',
  attempt: 'number',
  startedBy: 'text',
  source: 'text',
  location: 'text',
  version: 'number',
  slotAt: 'number',
  queuedAt: 'number',
  startedAt: 'number',
  finishedAt: 'number',
  runner: 'text',
  lease: 'text',
  leaseExpiresAt: 'number',
  cancelRequested: 'boolean',
  waived: 'boolean',
  restricted: 'boolean',
  stages: 'json',
  streams: 'json',
  samples: 'json',
  rows: 'number',
  bytes: 'number',
  rowDelta: 'number',
  noChange: 'boolean',
  warnings: 'json',
  failure: 'json',
});

/** Whether it is still with us: no runner has taken it, and no tool has been asked to. */
export function isWaiting({ status, outsideId }: RunRecord): boolean {
  return status === 'queued' && outsideId === null;
}

function selectRuns(db: Knex, ids: (number | null)[]): Knex.QueryBuilder {
  const known = ids.filter(id => id !== null);
  return db('runs').where(anyOf(db, 'id', known));
}

export async function getRuns(
  db: Knex,
  ids: (number | null)[],
): Promise<RunRecord[]> {
  const rows: Row[] = await selectRuns(db, ids);
  return rows.map(runsTable.fromRow);
}

/** Reads runs and keeps claims and renewals off them until the transaction ends. */
export async function lockRuns(
  tx: Knex.Transaction,
  ids: (number | null)[],
): Promise<RunRecord[]> {
  const rows: Row[] = await selectRuns(tx, ids).orderBy('id').forUpdate();
  return rows.map(runsTable.fromRow);
}

export async function updateRun(
  db: Knex,
  id: number,
  changes: Partial<RunRecord>,
): Promise<void> {
  await db('runs').where({ id }).update(runsTable.toRow(changes));
}
