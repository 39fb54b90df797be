import type { Failure, Stream } from 'backstage-plugin-data-refresh-common';
import { map, sortBy, sumBy } from 'lodash';
import { failureOf } from '../../refresh/runs/failures';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import { withSample } from '../../refresh/runs/samples';
import { toIso } from '../../platform/time';
import type { Outcome } from './judgeRuns';
import { isFinal, readMerged, statusOf, type MergedRun } from './mergeReport';
import type { PartReport } from './Report';
import { describeParts, NEVER_ENDED } from '../../verdict/status/sentences';

/** All of a run's streams count, but only so many are shown. */
const SHOWN_STREAMS = 500;

/** The moment that orders a run among its dashboard's others: its start, as near as is known. */
export function beganAt({
  queuedAt,
  startedAt,
  finishedAt,
  heardAt,
}: MergedRun): number {
  return Math.min(startedAt ?? queuedAt ?? heardAt, finishedAt ?? Infinity);
}

/** A stream that is still open when its run ends has ended with it. */
function settledParts(merged: MergedRun, hasEnded: boolean): PartReport[] {
  const settled = merged.status === 'succeeded' ? 'succeeded' : 'cancelled';
  return merged.streams.map(part =>
    hasEnded && !isFinal(part.state) ? { ...part, state: settled } : part,
  );
}

function shownStreams(parts: PartReport[]): Stream[] {
  const shown = sortBy(parts, ({ state }) => state !== 'failed').slice(
    0,
    SHOWN_STREAMS,
  );
  return sortBy(shown, 'name').map(
    ({ name, state, rows = null, startedAt = null, finishedAt = null }) => ({
      name,
      state,
      rows,
      startedAt: toIso(startedAt),
      finishedAt: toIso(finishedAt),
    }),
  );
}

/** A failure stands while the run is tried again, and if that attempt is cancelled. */
function failureIn(
  { message: detail, streams, failedBefore }: MergedRun,
  status: RunRecord['status'],
  source: string,
): Failure | null {
  const failure = failureOf('external', { source, detail });
  if (status !== 'failed') {
    const reason = 'An attempt failed, and no later one has succeeded.';
    return failedBefore && status !== 'succeeded'
      ? { ...failure, reason }
      : null;
  }
  const names = map(
    streams.filter(({ state }) => state === 'failed'),
    'name',
  ).sort();
  return names.length > 0
    ? {
        ...failure,
        reason: describeParts({ state: 'failed', names, count: names.length }),
      }
    : failure;
}

function countOf(
  { rowsRead, rowsLanded, streams }: MergedRun,
  open: boolean,
): Pick<RunRecord, 'rows' | 'counting'> {
  const counted = streams.filter(stream => stream.rows !== undefined);
  const landed =
    rowsLanded ?? (counted.length > 0 ? sumBy(counted, 'rows') : undefined);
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
  const status = lost ? 'failed' : statusOf(merged);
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
  const parts = settledParts(merged, !open).filter(part => !part.reused);

  return {
    status,
    ...count,
    queuedAt: began,
    startedAt: merged.startedAt !== undefined || heardStart ? began : null,
    finishedAt: open ? null : Math.max(endedAt, began),
    leaseExpiresAt: open ? lostAt : null,
    attempt: merged.attempt ?? 1,
    stages: merged.stage ? [{ stage: merged.stage, startedAt: null }] : [],
    streams: shownStreams(parts),
    samples: open ? withSample(before.samples, count.rows, now) : [],
    bytes: merged.bytes ?? null,
    warnings: [
      ...merged.warnings!,
      ...(parts.length > SHOWN_STREAMS
        ? [
            `${SHOWN_STREAMS} of its ${parts.length} streams are shown. All of them count.`,
          ]
        : []),
    ],
    failure: lost
      ? { class: 'lost', reason: NEVER_ENDED, detail: merged.message }
      : failureIn(merged, status, before.source),
  };
}

/** What a stored run means for its parts. Nothing, while its first attempt goes on. */
export function toOutcome(run: RunRecord): Outcome | undefined {
  const { id, queuedAt, finishedAt, failure, reported } = run;
  if (!reported || (finishedAt === null && !failure)) {
    return undefined;
  }
  const merged = readMerged(run.outsideId!, reported);
  const ended = run.status === 'succeeded' ? run.status : 'cancelled';
  return {
    id,
    startedAt: queuedAt,
    endedAt: finishedAt ?? queuedAt,
    status: failure ? 'failed' : ended,
    isWhole: !merged.partial,
    listsAll: !merged.partial && merged.status === 'succeeded',
    isIncrement: !!merged.incremental,
    parts: [...settledParts(merged, true), ...(merged.unwanted ?? [])],
  };
}
