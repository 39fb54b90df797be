import type { Evidence } from '../Evidence';
import { timeOf, type Finding } from './Finding';

export function nothingWaitedForTheWrongClock({
  correction,
}: Pick<Evidence, 'correction'>): Finding | undefined {
  if (!correction) {
    return undefined;
  }
  const { busy, lastRun, runs, seenAt } = correction;
  const earlier = runs.filter(run => Number(run.id) <= lastRun);
  const again = runs.filter(
    run => Number(run.id) > lastRun && run.slotAt && run.status === 'succeeded',
  );
  return {
    violations: [
      ...busy
        .filter(ref => !again.some(run => run.dashboard === ref))
        .map(ref => `No slot of ${ref} ran after the correction`),
      ...runs.flatMap(({ id, queuedAt, startedAt, finishedAt }) => {
        const latest = Math.max(queuedAt, startedAt ?? 0, finishedAt ?? 0);
        return latest > seenAt
          ? `At ${timeOf(seenAt)}, run ${id} still had the time ${timeOf(latest)}`
          : [];
      }),
    ],
    needs: {
      'runs under the wrong clock': earlier.length,
      'slots that ran again': again.length,
    },
  };
}
