import { RUN_STAGES } from 'backstage-plugin-data-refresh-common';
import type {
  RunReport,
  StreamReport,
} from 'backstage-plugin-data-refresh-node';
import { sortBy } from 'lodash';
import type { Reported, RunRecord } from '../../refresh/runs/RunRecord';

const MAX_STREAMS = 500;
const MAX_WARNINGS = 20;

/** Later in a life, or else worse: of two endings, the bad one is believed. */
const ORDER = [
  'pending',
  'queued',
  'running',
  'rate_limited',
  'succeeded',
  'cancelled',
  'failed',
];

/** All that is known of a run, with the moments at which we first heard of it and of its end. */
export interface MergedRun extends RunReport {
  heardAt: number;
  heardEndAt?: number;
  /** When its tool agreed to stop it. */
  cancelSentAt?: number;
  /** The run has more streams than are kept. */
  streamsCut?: true;
}

export function isFinal(status: string): boolean {
  return ORDER.indexOf(status) >= ORDER.indexOf('succeeded');
}

/** Whether its tool has said that it ended, as opposed to our giving it up. */
export function isReportedEnded({ reported }: RunRecord): boolean {
  return isFinal(String(reported?.status.value));
}

function outranks(a: Reported[string], b: Reported[string]): boolean {
  const index = a.rank.findIndex((each, i) => each !== b.rank[i]);
  return index === -1
    ? JSON.stringify(a.value) > JSON.stringify(b.value)
    : a.rank[index] > b.rank[index];
}

/** Takes a report apart into things said, each with what decides between it and a rival. */
function partsOf(report: RunReport, at: number, now: number): Reported {
  const { status, attempt = 1, streams = [], warnings = [] } = report;
  const final = isFinal(status);
  const parts: Reported = {};
  const say = (key: string, value: unknown, ...rank: number[]): void => {
    if (value !== undefined) {
      parts[key] = { value, rank };
    }
  };
  const latest = (key: string, value: unknown, ...tieBreak: number[]): void =>
    say(key, value, attempt, Number(final), at, ...tieBreak);
  const first = (key: string, time: number | undefined): void =>
    say(key, time && Math.min(time, now), -Math.min(time ?? 0, now));

  say('status', status, attempt, ORDER.indexOf(status));
  say('attempt', report.attempt, attempt);
  latest('stage', report.stage, RUN_STAGES.indexOf(report.stage!));
  latest('message', report.message, ORDER.indexOf(status));
  for (const key of ['rowsRead', 'rowsLanded', 'bytes'] as const) {
    latest(key, report[key], report[key] ?? 0);
  }
  first('heardAt', now);
  first('queuedAt', report.queuedAt);
  first('startedAt', report.startedAt);
  if (final) {
    // A time in the future counts as the time of receipt, so a repeat must not move it on.
    const finishedAt = report.finishedAt && Math.min(report.finishedAt, now);
    say('finishedAt', finishedAt, attempt, -(finishedAt ?? 0));
    say('heardEndAt', now, attempt, -now);
  }
  for (const { rows, ...stream } of streams) {
    say(
      `stream:${stream.name}`,
      stream,
      attempt,
      Number(isFinal(stream.state)),
      at,
      ORDER.indexOf(stream.state),
    );
    latest(`rows:${stream.name}`, rows, rows ?? 0);
  }
  warnings.forEach(warning => say(`warning:${warning}`, warning));
  return parts;
}

/** The keys with a prefix, failed streams first, and past `most` of them those to drop. */
function excess(parts: Reported, prefix: string, most: number): string[] {
  const keys = Object.keys(parts).filter(key => key.startsWith(prefix));
  return sortBy(keys, [
    key => (parts[key].value as StreamReport).state !== 'failed',
    key => key,
  ]).slice(most);
}

/**
 * Adds a report to what is known of a run. Pushed reports give the same result
 * in any order and however often they come. A tool that we ask speaks of the
 * present, so its answer is `current` and replaces what it said before.
 */
export function mergeReport(
  known: Reported,
  report: RunReport,
  at: number | 'current',
  now: number,
): Reported {
  const current = at === 'current';
  const merged = { ...known };
  if (current && !isFinal(report.status)) {
    // Airflow can run a finished run again under its id.
    ['finishedAt', 'heardEndAt', 'message'].forEach(key => delete merged[key]);
  }
  for (const [key, part] of Object.entries(
    partsOf(report, current ? 0 : at, now),
  )) {
    const replaces = current && !key.startsWith('heard');
    if (!merged[key] || replaces || outranks(part, merged[key])) {
      merged[key] = part;
    }
  }
  const cutStreams = excess(merged, 'stream:', MAX_STREAMS);
  if (cutStreams.length > 0) {
    merged.streamsCut = { value: true, rank: [] };
  }
  for (const key of [
    ...cutStreams,
    ...excess(merged, 'warning:', MAX_WARNINGS),
  ]) {
    delete merged[key];
    delete merged[key.replace('stream:', 'rows:')];
  }
  return merged;
}

export function readMerged(id: string, parts: Reported): MergedRun {
  const keys = Object.keys(parts).sort();
  const under = (prefix: string): unknown[] =>
    keys.filter(key => key.startsWith(prefix)).map(key => parts[key].value);
  return {
    ...(Object.fromEntries(
      keys
        .filter(key => !key.includes(':'))
        .map(key => [key, parts[key].value]),
    ) as unknown as MergedRun),
    id,
    streams: (under('stream:') as StreamReport[]).map(stream => ({
      ...stream,
      rows: parts[`rows:${stream.name}`]?.value as number | undefined,
    })),
    warnings: [
      ...(under('warning:') as string[]),
      ...(parts.streamsCut
        ? [
            `Only ${MAX_STREAMS} of its streams are kept, so their rows are not added up.`,
          ]
        : []),
    ],
  };
}
