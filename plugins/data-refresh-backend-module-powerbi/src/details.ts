import {
  toolOutcome,
  type RunReport,
  type StreamReport,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { STATUSES, toRunReport, type Refresh } from './refreshes';

const CLEARED =
  'Its data was cleared in Power BI, and is missing until it is refreshed';
const WORST_FIRST = ['failed', 'cancelled', 'running', 'queued', 'succeeded'];

const wordSchema = z.string().toLowerCase().nullish();

export const detailSchema = z.object({
  type: wordSchema,
  commitMode: wordSchema,
  extendedStatus: z.string().nullish(),
  objects: z
    .array(
      z.object({
        table: z.string(),
        partition: z.string().nullish(),
        status: z.string().nullish(),
      }),
    )
    .nullish(),
  messages: z
    .array(z.object({ type: z.string(), message: z.string() }))
    .nullish(),
});

export type Detail = z.infer<typeof detailSchema>;

/** A refresh, and its detail if Power BI gave one. */
export interface Entry {
  refresh: Refresh;
  detail?: Detail;
}

/** By table, the partitions that failed or were cleared, and have not been loaded since. */
type Broken = Map<string, Set<string>>;

/** Whether its caller could choose what it does, and to which tables. */
export function hasDetail({ refreshType }: Refresh): boolean {
  return refreshType === 'ViaEnhancedApi' || refreshType === 'ViaXmlaEndpoint';
}

/** Whether it loads or clears data. An enhanced refresh of unknown type counts unless it succeeded. */
export function changesData({ refresh, detail }: Entry): boolean {
  if (refresh.refreshType === 'ViaEnhancedApi' && !detail) {
    return toRunReport(refresh).status !== 'succeeded';
  }
  return (
    refresh.refreshType !== 'OnDemandTraining' &&
    !['calculate', 'defragment'].includes(detail?.type ?? '')
  );
}

/** What a refresh has left of one partition. A transaction keeps nothing unless all of it succeeds. */
function outcomeOf(
  run: RunReport,
  { type, commitMode }: Detail,
  toolStatus: string | null | undefined,
): RunReport['status'] {
  const { status } = toolOutcome(STATUSES, toolStatus, run.finishedAt);
  const isKept =
    status === 'succeeded' &&
    type !== 'clearvalues' &&
    commitMode !== 'transactional';
  return (run.status === 'failed' || run.status === 'cancelled') && !isKept
    ? run.status
    : status;
}

/** A table is in the worst state of its partitions, and has not succeeded while one is broken. */
function toStreams(
  run: RunReport,
  detail: Detail,
  broken: Broken,
): StreamReport[] {
  const tables = new Map<string, RunReport['status'][]>();
  for (const { table, partition, status } of detail.objects ?? []) {
    const outcome = outcomeOf(run, detail, status);
    tables.set(table, [...(tables.get(table) ?? []), outcome]);
    const partitions = broken.get(table) ?? new Set();
    if (outcome === 'failed') {
      broken.set(table, partitions.add(partition ?? ''));
    } else if (outcome === 'succeeded' && partition) {
      partitions.delete(partition);
      partitions.delete('');
    } else if (outcome === 'succeeded') {
      partitions.clear();
    }
  }
  return [...tables].map(([name, outcomes]) => {
    const [worst] = outcomes.sort(
      (a, b) => WORST_FIRST.indexOf(a) - WORST_FIRST.indexOf(b),
    );
    if (worst === 'succeeded' && broken.get(name)?.size) {
      return { name, state: 'cancelled' };
    }
    return { name, state: worst === 'queued' ? 'pending' : worst };
  });
}

function withDetail(
  listed: RunReport,
  detail: Detail,
  broken: Broken,
): RunReport {
  const texts = (kind: string): string[] =>
    (detail.messages ?? [])
      .filter(({ type }) => type.toLowerCase() === kind)
      .map(({ message }) => message);
  const run = { ...listed, warnings: texts('warning') };
  const { status } = toolOutcome(STATUSES, detail.extendedStatus, undefined);
  if (run.status === 'running' && status === 'queued') {
    Object.assign(run, {
      status,
      queuedAt: run.startedAt,
      startedAt: undefined,
    });
  } else if (run.status === 'failed') {
    run.message = texts('error').join('\n') || run.message;
  } else if (run.status === 'succeeded' && detail.type === 'clearvalues') {
    Object.assign(run, { status: 'failed', message: CLEARED });
  }
  return {
    ...run,
    streams: detail.objects ? toStreams(run, detail, broken) : undefined,
  };
}

/** Reports a dataset's refreshes, given oldest first. One that changes no data ends as cancelled. */
export function toRunReports(entries: Entry[]): RunReport[] {
  const broken: Broken = new Map();
  return entries.map(entry => {
    const { refresh, detail } = entry;
    const run = toRunReport(refresh);
    if (!changesData(entry)) {
      return run.finishedAt
        ? { ...run, status: 'cancelled', message: undefined }
        : run;
    }
    if (hasDetail(refresh)) {
      // Power BI does not say whether the tables that it lists are all that there are.
      return {
        ...(detail ? withDetail(run, detail, broken) : run),
        partial: true,
      };
    }
    if (run.status === 'succeeded') {
      broken.clear();
    }
    return run;
  });
}
