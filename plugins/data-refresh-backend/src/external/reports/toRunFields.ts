import type { Failure, Stream } from 'backstage-plugin-data-refresh-common';
import { sumBy } from 'lodash';
import { failureOf } from '../../refresh/runs/failures';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import { withSample } from '../../refresh/runs/samples';
import { toIso } from '../../platform/time';
import { isFinal, type MergedRun } from './mergeReport';
import { NEVER_ENDED } from '../../verdict/status/sentences';

/** The moment that orders a run among its dashboard's others: its start, as near as is known. */
export function beganAt({
  queuedAt,
  startedAt,
  finishedAt,
  heardAt,
}: MergedRun): number {
  return Math.min(startedAt ?? queuedAt ?? heardAt, finishedAt ?? Infinity);
}

function streamsOf(
  { streams = [] }: MergedRun,
  status: RunRecord['status'],
): Stream[] {
  const settled = status === 'succeeded' ? status : 'cancelled';
  return streams.map(
    ({ name, state, rows = null, startedAt = null, finishedAt = null }) => ({
      name,
      state: isFinal(status) && !isFinal(state) ? settled : state,
      rows,
      startedAt: toIso(startedAt),
      finishedAt: toIso(finishedAt),
    }),
  );
}

function countOf(
  { rowsRead, rowsLanded, streams = [], streamsCut }: MergedRun,
  open: boolean,
): Pick<RunRecord, 'rows' | 'counting'> {
  const counted = streams.filter(stream => stream.rows !== undefined);
  const landed =
    rowsLanded ??
    (counted.length > 0 && !streamsCut ? sumBy(counted, 'rows') : undefined);
  return rowsRead !== undefined &&
    (landed === undefined || (open && !rowsLanded))
    ? { rows: rowsRead, counting: 'read' }
    : { rows: landed ?? null, counting: 'landed' };
}

/**
 * A run as its reports describe it. `lostAt` is when it is given up if still
 * open; what the tool has not said stays unknown.
 */
export function toRunFields(
  merged: MergedRun,
  before: Pick<RunRecord, 'source' | 'samples'>,
  lostAt: number,
  now: number,
): Partial<RunRecord> {
  const lost = !isFinal(merged.status) && lostAt <= now;
  // Some tools can stop a run only by failing it.
  const stopped =
    merged.status === 'failed' && merged.cancelSentAt !== undefined;
  const status =
    (lost && 'failed') || (stopped && 'cancelled') || merged.status;
  const open = !isFinal(status);
  const began = beganAt(merged);
  const endedAt = lost
    ? Math.max(lostAt, began)
    : (merged.finishedAt ?? merged.heardEndAt!);
  // Having heard of it only when it ended, we do not know when it started.
  const heardStart =
    merged.status !== 'queued' &&
    merged.heardAt <
      (open || lost ? Infinity : Math.min(endedAt, merged.heardEndAt!));
  const count = countOf(merged, open);
  const detail = merged.message;
  const failure: Failure = lost
    ? { class: 'lost', reason: NEVER_ENDED, detail }
    : failureOf('external', { ...before, detail });

  return {
    status,
    ...count,
    queuedAt: began,
    startedAt: merged.startedAt !== undefined || heardStart ? began : null,
    finishedAt: open ? null : Math.max(endedAt, began),
    leaseExpiresAt: open ? lostAt : null,
    attempt: merged.attempt ?? 1,
    stages: merged.stage ? [{ stage: merged.stage, startedAt: null }] : [],
    streams: streamsOf(merged, status),
    samples: open ? withSample(before.samples, count.rows, now) : [],
    bytes: merged.bytes ?? null,
    warnings: merged.warnings,
    failure: status === 'failed' ? failure : null,
  };
}
