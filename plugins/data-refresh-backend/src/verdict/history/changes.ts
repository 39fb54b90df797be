import type { Knex } from 'knex';
import { isEqual, pickBy } from 'lodash';
import { anyOf } from '../../platform/database/clauses';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { hasCome } from '../../platform/time';
import { goneAt } from '../dashboards/absence';
import { isInMaintenance, verdictDeadlines } from '../status/deadlines';
import { newStatus, type Status } from '../status/Status';
import { isHalted, troubleOf, verdictOf } from '../status/verdict';
import type { Dependency } from '../upstream/graph';
import { doubtOf } from '../upstream/traceReads';
import { isCauseThrough } from '../upstream/traceTrouble';

const BLANK = newStatus(0, 0);

/**
 * How a status stood before each change that may have altered a verdict. With
 * the present statuses, that is enough to work out every verdict in between.
 */
const changesTable = new Table('status_changes', {
  id: column.number,
  dashboardId: column.number,
  at: column.number,
  /** The changes of one transaction take effect together. */
  stamp: column.number,
  /** Only the fields that differ from a new status's. Null if the dashboard is new. */
  before: column.json<Partial<Status>>().orNull,
  /** Its direct upstreams, if the change replaced them. */
  linksBefore: column.json<Dependency[]>().orNull,
});

export type Change = Omit<RecordOf<typeof changesTable>, 'before'> & {
  before: Status | null;
};

/** The moments at which time alone changes what a status means, to the dashboard or its dependants. */
export function deadlinesOf(status: Status): number[] {
  return [...verdictDeadlines(status), goneAt(status)].filter(
    deadline => deadline !== null,
  );
}

/** All that the history reads from a status, at `now` or earlier. */
function meaningOf(status: Status, now: number): unknown[] {
  return [
    status.catalogRevision,
    verdictOf(status, 'healthy', now),
    troubleOf(status, now),
    status.readWhileBroken,
    isCauseThrough(status, { cyclic: false, runs: true }, now),
    doubtOf(status),
    isHalted(status, now),
    isInMaintenance(status, now),
    ...deadlinesOf(status).filter(deadline => deadline <= now),
  ];
}

/** Whether a change moved back the times that a fast clock had written. */
export function isCorrection({
  before,
  at,
}: Pick<Change, 'before' | 'at'>): boolean {
  return (before?.writtenAt ?? at) > at;
}

/** Whether the history must know of a change. A healthy run only moves deadlines that are still to come, so it need not. */
export function mattersToHistory(
  before: Status | null,
  after: Status,
  at: number,
): boolean {
  return (
    !before ||
    hasCome(before.changesAt, at) ||
    isCorrection({ before, at }) ||
    !isEqual(meaningOf(before, at), meaningOf(after, at))
  );
}

export async function addChanges(
  tx: Knex.Transaction,
  changes: Omit<Change, 'id'>[],
): Promise<void> {
  await changesTable.insert(
    tx,
    changes.map(({ before, ...change }) => ({
      ...change,
      before:
        before &&
        pickBy(before, (value, key) => value !== BLANK[key as keyof Status]),
    })),
  );
}

export async function hasChanges(db: Knex): Promise<boolean> {
  return !!(await changesTable.where(db).first('id'));
}

/** Oldest first. */
export async function findChanges(
  db: Knex,
  exceptIds: number[] = [],
): Promise<Change[]> {
  const changes = await changesTable.read(
    changesTable
      .where(db)
      .whereRaw('not ?', [anyOf(db, 'id', exceptIds)])
      .orderBy('id'),
  );
  return changes.map(({ before, ...change }) => ({
    ...change,
    before: before && { ...BLANK, ...before },
  }));
}

export async function deleteChanges(db: Knex, ids: number[]): Promise<void> {
  await changesTable.where(db, { id: ids }).delete();
}
