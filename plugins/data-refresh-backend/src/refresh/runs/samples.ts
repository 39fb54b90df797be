import { MINUTE, SECOND, toIso } from '../../platform/time';
import type { RunProgress } from './RunRecord';

/** Keeps the last minute's changes of a run's count, about one a second. */
export function withSample(
  samples: RunProgress['samples'],
  rows: number | null,
  now: number,
): RunProgress['samples'] {
  if (rows === null || rows === samples.at(-1)?.rows) {
    return samples;
  }
  const second = (time: number): number => Math.floor(time / SECOND);
  const kept = samples.filter(({ at }) => {
    const time = Date.parse(at);
    return now - time <= MINUTE && second(time) !== second(now);
  });
  return [...kept, { at: toIso(now), rows }];
}
