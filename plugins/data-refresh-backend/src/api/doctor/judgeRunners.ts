import type {
  Finding,
  RunnerSummary,
} from 'backstage-plugin-data-refresh-common';
import { uniq } from 'lodash';
import { fault, ok, type Examined } from './Examined';

function judge(gateway: string | null, runners: RunnerSummary[]): Examined {
  const alive = runners.filter(runner => runner.alive);
  if (alive.length > 0) {
    const loads = alive.map(
      ({ name, running, maxParallel }) =>
        `${name} (${running} of ${maxParallel} busy)`,
    );
    return ok(`Running: ${loads.join(', ')}.`);
  }
  const lastSeenAt = runners
    .flatMap(runner => runner.lastSeenAt ?? [])
    .sort()
    .pop();
  return fault(
    lastSeenAt
      ? `Last heard from at ${lastSeenAt}.`
      : 'It has not been heard from.',
    gateway
      ? "Start the gateway, and check that it can reach the portal's database. If it was retired, this clears in a day."
      : "Look for errors in the backend's log, and restart it.",
  );
}

/** One finding for the portal and one for each gateway, as replicas come and go with every deploy. */
export function judgeRunners(runners: RunnerSummary[]): Finding[] {
  return uniq([null, ...runners.map(runner => runner.gateway)]).map(
    gateway => ({
      area: 'runner',
      subject: gateway ? `gateway ${gateway}` : 'portal',
      ...judge(
        gateway,
        runners.filter(runner => runner.gateway === gateway),
      ),
    }),
  );
}
