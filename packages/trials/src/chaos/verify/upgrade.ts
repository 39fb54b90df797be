import { isEqual, keyBy, partition } from 'lodash';
import type { Evidence } from '../Evidence';
import type { Finding } from './Finding';

/** What was in flight or open at the upgrade is held to the other invariants, so here it is only counted. */
export function theUpgradeKeptEverything({
  upgrade,
  runs,
  reads,
  messages,
}: Pick<Evidence, 'upgrade' | 'runs' | 'reads' | 'messages'>):
  Finding | undefined {
  if (!upgrade) {
    return undefined;
  }
  const after = keyBy(runs, 'id');
  const refreshes = upgrade.runs.filter(run => run.purpose === 'refresh');
  const [ended, inFlight] = partition(refreshes, 'finishedAt');
  return {
    violations: [
      ...ended
        .filter(run => !isEqual(run, after[run.id]))
        .map(run => `The upgrade changed or lost run ${run.id}`),
      ...inFlight
        .filter(run => !after[run.id])
        .map(run => `The upgrade lost run ${run.id}, which was in flight`),
    ],
    needs: {
      migrations: upgrade.migrations,
      'runs of the last release': ended.length,
      'in flight': inFlight.length,
      'later reads of its snapshots': reads.filter(
        ({ askedAt, main }) =>
          askedAt > upgrade.at &&
          ended.some(run => main.includes(`"runId":"${run.id}"`)),
      ).length,
      'of its incidents that recovered later': messages.filter(
        ({ type, incident }) =>
          type === 'recovery' && upgrade.openIncidents.includes(incident),
      ).length,
    },
  };
}
