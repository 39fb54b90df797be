import { InputError } from '@backstage/errors';
import { RUN_STAGES } from 'backstage-plugin-data-refresh-common';
import type { RunReport } from 'backstage-plugin-data-refresh-node';
import { groupBy, mapValues, sortBy } from 'lodash';
import type { Reported, RunRecord } from '../../refresh/runs/RunRecord';
import { CLOCK_TOLERANCE } from '../../verdict/status/futureTimes';
import type { PartReport, ReportedRun } from './Report';

const MAX_WARNINGS = 20;
/** Far more than the largest request holds, so only a run that never stops growing is refused. */
const MAX_FACTS = 200_000;

/** Ranks statuses by how far the run has come. Of two endings, the worse one ranks higher. */
const ORDER = [
  'pending',
  'queued',
  'running',
  'rate_limited',
  'succeeded',
  'cancelled',
  'failed',
];

type Status = RunReport['status'];

/** All that is known of a run, with the moments at which we first heard of it and of its end. */
export interface MergedRun extends RunReport {
  streams: PartReport[];
  unwanted?: PartReport[];
  heardAt: number;
  heardEndAt?: number;
  /** When its tool agreed to stop it. */
  cancelSentAt?: number;
  /** Of its earlier attempts, the last that succeeded or failed has failed. */
  failedBefore: boolean;
}

/** A start or an ending, from a sender that numbers no attempts. */
interface Event {
  status: Status;
  at: number;
}

export function isFinal(status: string): boolean {
  return ORDER.indexOf(status) >= ORDER.indexOf('succeeded');
}

/** Whether its tool has said that it ended, as opposed to our giving it up. */
export function isReportedEnded({ reported }: RunRecord): boolean {
  return isFinal(String(reported?.status.value));
}

/** Some tools can stop a run only by failing it. */
function wasStopped({ status, cancelSentAt }: MergedRun): boolean {
  return (
    cancelSentAt !== undefined && isFinal(status) && status !== 'succeeded'
  );
}

/** A run that has ended is no better than its worst stream. */
export function statusOf(run: MergedRun): Status {
  if (wasStopped(run)) {
    return 'cancelled';
  }
  return isFinal(run.status) && hasFailedStream(run) ? 'failed' : run.status;
}

function hasFailedStream({ streams = [] }: RunReport): boolean {
  return streams.some(({ state }) => state === 'failed');
}

function outranks(a: Reported[string], b: Reported[string]): boolean {
  const index = a.rank.findIndex((each, i) => each !== b.rank[i]);
  return index === -1
    ? JSON.stringify(a.value) > JSON.stringify(b.value)
    : a.rank[index] > b.rank[index];
}

/** Splits a report into single values, each with the rank that decides against another report's value. */
function factsOf(report: ReportedRun, at: number, now: number): Reported {
  const { status, statusAt, child } = report;
  const { attempt = 1, streams = [], warnings = [] } = report;
  const final = isFinal(status);
  const facts: Reported = {};
  const say = (key: string, value: unknown, ...rank: number[]): void => {
    const fact = { value, rank };
    if (value !== undefined && (!facts[key] || outranks(fact, facts[key]))) {
      facts[key] = fact;
    }
  };
  const latest = (key: string, value: unknown, ...tieBreak: number[]): void =>
    say(key, value, attempt, Number(final), at, ...tieBreak);
  const first = (key: string, time: number | undefined): void =>
    say(key, time && Math.min(time, now), -Math.min(time ?? 0, now));

  say('status', status, attempt, ORDER.indexOf(status));
  say('attempt', report.attempt, attempt);
  say('partial', report.partial || undefined);
  say('skipped', report.skipped);
  say('unwanted', report.unwanted);
  say('incremental', report.incremental || undefined);
  latest('stage', report.stage, RUN_STAGES.indexOf(report.stage!));
  latest('message', report.message, ORDER.indexOf(status));
  latest('url', report.url);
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
  if (status === 'failed' || hasFailedStream(report)) {
    say(`failed:${attempt}`, true, 1);
  } else if (status === 'succeeded') {
    say(`failed:${attempt}`, false, 0);
  }
  first(`event:${statusAt}:${status}`, statusAt);
  if (child) {
    say(`child:${child.state}:${child.id}`, child, child.at);
  }
  for (const { rows, ...stream } of streams) {
    const { name, id = name, state } = stream;
    const rank = [attempt, Number(isFinal(state)), at, ORDER.indexOf(state)];
    say(`stream:${id}`, stream, ...rank);
    latest(`rows:${id}`, rows, rows ?? 0);
  }
  warnings.forEach(warning => say(`warning:${warning}`, warning));
  return facts;
}

function keysUnder(facts: Reported, prefix: string): string[] {
  return Object.keys(facts)
    .filter(key => key.startsWith(prefix))
    .sort();
}

/** What is known, less what a tool's present answer shows to be over. */
function withoutOutdated(known: Reported, report: RunReport): Reported {
  const before = readMerged(report.id, known);
  // Airflow can run a finished run again under its id.
  const isRerun = isFinal(before.status) && before.status !== report.status;
  const startsAnew =
    isFinal(before.status) &&
    (!isFinal(report.status) ||
      (report.startedAt ?? 0) > (before.finishedAt ?? Infinity));
  const kept = { ...known };
  const outdated = [
    ...(startsAnew
      ? ['cancelSentAt', 'message', ...keysUnder(known, 'warning:')]
      : []),
    ...(isFinal(report.status) ? [] : ['finishedAt', 'heardEndAt', 'message']),
    ...(isRerun || report.streams
      ? ['stream:', 'rows:'].flatMap(prefix => keysUnder(known, prefix))
      : []),
  ];
  outdated.forEach(key => delete kept[key]);
  if (isRerun && statusOf(before) !== 'cancelled') {
    kept['failed:0'] = { value: statusOf(before) === 'failed', rank: [] };
  }
  return kept;
}

/**
 * Adds a report to what is known of a run. Pushed reports give the same result
 * in any order and however often they come. A tool that we ask speaks of the
 * present, so its answer is `current` and replaces what it said before.
 */
export function mergeReport(
  known: Reported,
  report: ReportedRun,
  at: number | 'current',
  now: number,
): Reported {
  const current = at === 'current';
  const merged = current ? withoutOutdated(known, report) : { ...known };
  for (const [key, fact] of Object.entries(
    factsOf(report, current ? 0 : at, now),
  )) {
    const replaces = current && !key.startsWith('heard');
    if (!merged[key] || replaces || outranks(fact, merged[key])) {
      merged[key] = fact;
    }
  }
  for (const key of keysUnder(merged, 'warning:').slice(MAX_WARNINGS)) {
    delete merged[key];
  }
  if (!isFinal(report.status) && Object.keys(merged).length > MAX_FACTS) {
    throw new InputError(
      'This run has too many streams and events. Report its end, and use a new id.',
    );
  }
  return merged;
}

/**
 * What is known of a stored run. If the clock was ahead when that was heard,
 * the run's own times have been moved back since, and they take its place.
 */
export function withoutFutureTimes(
  { reported, queuedAt, finishedAt }: RunRecord,
  now: number,
): Reported {
  return mapValues(reported, (fact, key) => {
    if (
      !/^event:|^\w+At$/.test(key) ||
      Number(fact.value) <= now + CLOCK_TOLERANCE
    ) {
      return fact;
    }
    const isEnding =
      /^(finishedAt|heardEndAt)$/.test(key) || isFinal(key.split(':')[2]);
    const value = isEnding ? (finishedAt ?? queuedAt) : queuedAt;
    // The earliest time ranks highest.
    return { value, rank: [...fact.rank.slice(0, -1), -value] };
  });
}

/** Follows starts and endings in order of time. A start after an ending begins a new attempt. */
function replay<T extends Event>(
  events: T[],
): Pick<MergedRun, 'status' | 'attempt' | 'failedBefore'> & {
  restart?: T;
  end?: T;
} {
  let state: ReturnType<typeof replay<T>> = {
    status: 'running',
    attempt: 1,
    failedBefore: false,
  };
  for (const event of sortBy(events, 'at', each =>
    ORDER.indexOf(each.status),
  )) {
    const { status, attempt, failedBefore, end } = state;
    if (isFinal(event.status)) {
      const isWorse = ORDER.indexOf(event.status) > ORDER.indexOf(status);
      state.status = isWorse ? event.status : status;
      state.end ??= event;
    } else if (end) {
      state = {
        status: 'running',
        attempt: attempt! + 1,
        failedBefore:
          status === 'cancelled' ? failedBefore : status === 'failed',
        restart: event,
      };
    }
  }
  return state;
}

/** A child job is failed until it has started again and completed. */
function childrenOf(facts: Reported): PartReport[] {
  const reports = keysUnder(facts, 'child:').map(
    key => facts[key].value as NonNullable<ReportedRun['child']>,
  );
  return Object.values(groupBy(reports, 'id')).map(ofOneJob => {
    const { status, failedBefore } = replay(
      ofOneJob.map(({ state, at }) => ({ status: state as Status, at })),
    );
    const [{ at, ...child }] = ofOneJob;
    const isUnmended = failedBefore && status !== 'succeeded';
    return {
      ...child,
      state: isUnmended ? 'failed' : (status as PartReport['state']),
    };
  });
}

/** For a run that is told in events: its present attempt, whose outputs share its state. */
function withEvents(run: MergedRun, facts: Reported): MergedRun {
  const events = keysUnder(facts, 'event:').map(key => {
    const [, at, status] = key.split(':');
    const believedAt = facts[key].value as number;
    return { status: status as Status, at: Number(at), believedAt };
  });
  if (events.length === 0) {
    return run;
  }
  const { status, attempt, failedBefore, restart, end } = replay(events);
  return {
    ...run,
    status,
    attempt,
    failedBefore,
    startedAt: restart?.believedAt ?? run.startedAt,
    finishedAt: end?.believedAt,
    streams: run.streams.map(stream => ({
      ...stream,
      state: status as PartReport['state'],
    })),
  };
}

export function readMerged(id: string, facts: Reported): MergedRun {
  const fields = Object.fromEntries(
    Object.keys(facts)
      .filter(key => !key.includes(':'))
      .map(key => [key, facts[key].value]),
  ) as unknown as MergedRun;
  const { attempt = 1, status, partial } = fields;

  const streams = keysUnder(facts, 'stream:').flatMap(key => {
    const stream = facts[key].value as PartReport;
    const rows = facts[key.replace('stream:', 'rows:')]?.value as number;
    // A later attempt at the whole job has succeeded without it.
    const isGone =
      stream.state === 'failed' &&
      facts[key].rank[0] < attempt &&
      status === 'succeeded' &&
      !partial;
    return isGone ? [] : { ...stream, rows };
  });
  const earlier = keysUnder(facts, 'failed:')
    .map(key => Number(key.split(':')[1]))
    .filter(number => number < attempt);
  const run = withEvents(
    {
      ...fields,
      id,
      streams,
      warnings: keysUnder(facts, 'warning:').map(
        key => facts[key].value as string,
      ),
      failedBefore: facts[`failed:${Math.max(...earlier)}`]?.value === true,
    },
    facts,
  );
  return { ...run, streams: [...run.streams, ...childrenOf(facts)] };
}
