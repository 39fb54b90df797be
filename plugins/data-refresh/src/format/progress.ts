import {
  isInFlight,
  type Run,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Translate } from '../translation';
import { describeWait, durationOf } from './runs';
import { formatElapsed } from './time';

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
