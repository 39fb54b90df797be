import type { Run, Stream } from 'backstage-plugin-data-refresh-common';
import type { Translate } from '../translation';
import { describeWait, hasUnknownEnd, isInFlight } from './runs';
import { formatElapsed } from './time';

const FOLDS_ABOVE = 15;
const FEW_MORE = 5;

function describeActivity(run: Run, t: Translate): string {
  const { source, stage, streams } = run;
  const wait = describeWait(run, t);
  if (wait) {
    return t('runPanel.waiting', { wait });
  }
  const active = streams.filter(({ state }) => state === 'running');
  const names = active.map(({ name }) => name).join(', ');
  const doing =
    stage === 'reading' && names
      ? t('runPanel.readingStreams', { streams: names, source })
      : t(`runPanel.doing.${stage ?? 'queued'}`, { source });
  const done = streams.filter(({ state }) => state === 'succeeded').length;
  return stage === 'reading' && streams.length > 1
    ? `${doing} ${t('runPanel.streamsDone', { done, total: streams.length })}`
    : doing;
}

/**
 * How long a finished run took, leaving out its wait in the queue if it started.
 * Null if its tool did not say when it started, or never reported its end.
 */
export function durationOf(run: Run): number | null {
  const { kind, queuedAt, startedAt, finishedAt } = run;
  const start = startedAt ?? (kind === 'queried' ? queuedAt : null);
  return start === null || hasUnknownEnd(run)
    ? null
    : Date.parse(finishedAt ?? start) - Date.parse(start);
}

/** Of a run in another tool, only what the tool has said. */
function describeOutside(run: Run, t: Translate): string {
  const { status, rows } = run;
  if (status === 'skipped') {
    return t('runPanel.ended.skipped');
  }
  if (isInFlight(run)) {
    return t(`runPanel.outside.${run.cancelRequested ? 'stopping' : status}`);
  }
  const outcome =
    status === 'succeeded' && rows !== null
      ? t('runPanel.outside.rows', { count: rows })
      : t(`runPanel.outside.${status}`);
  const duration = durationOf(run);
  return duration === null
    ? outcome
    : `${outcome} ${t('runPanel.outside.took', { time: formatElapsed(duration, t) })}`;
}

function describeOutcome(run: Run, t: Translate): string {
  const { status, rows } = run;
  const time = formatElapsed(durationOf(run) ?? 0, t);
  if (status === 'failed' || status === 'cancelled') {
    const stage = t(`run.stage.${run.stage ?? 'queued'}`);
    return t(`runPanel.ended.${status}`, { stage, time });
  }
  if (status === 'skipped') {
    return t('runPanel.ended.skipped');
  }
  return rows === null || run.streams.length === 0
    ? t('runPanel.ended.succeeded', { time })
    : t('runPanel.ended.rows', { count: rows, time });
}

/** What a run is doing, or how it ended, in a sentence or two. */
export function describeProgress(run: Run, t: Translate): string {
  if (run.kind !== 'queried') {
    return describeOutside(run, t);
  }
  if (!isInFlight(run)) {
    return describeOutcome(run, t);
  }
  return run.cancelRequested
    ? t('runPanel.stopping')
    : describeActivity(run, t);
}

/** Of many streams: the active and failed ones, and a few more, the next in line first. */
export function foldStreams(streams: Stream[]): Stream[] {
  if (streams.length <= FOLDS_ABOVE) {
    return streams;
  }
  const inState = (...states: Stream['state'][]): Stream[] =>
    streams.filter(({ state }) => states.includes(state));
  const more = [...inState('pending'), ...inState('cancelled', 'succeeded')];
  const shown = [
    ...inState('running', 'rate_limited', 'failed'),
    ...more.slice(0, FEW_MORE),
  ];
  return streams.filter(stream => shown.includes(stream));
}
