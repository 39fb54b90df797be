import { countBy, pickBy } from 'lodash';
import type { Evidence } from '../Evidence';
import type { Finding } from './Finding';

/** The faults all struck and were felt, and no replica ended but by one. */
export function theFaultsWereWeathered({
  planned,
  struck,
  felt,
  crashes,
}: Pick<Evidence, 'planned' | 'struck' | 'felt' | 'crashes'>): Finding {
  const counts = countBy(struck);
  const ofThisRound = pickBy(felt, (_, kind) => kind in planned);
  return {
    violations: [
      ...Object.entries(planned)
        .filter(([kind, count]) => (counts[kind] ?? 0) < count)
        .map(([kind, count]) => `${kind}: ${counts[kind] ?? 0} of ${count}`),
      ...(crashes > 0 ? [`Replicas that ended by themselves: ${crashes}`] : []),
    ],
    needs: {
      faults: struck.length,
      ...counts,
      ...Object.fromEntries(
        Object.entries(ofThisRound).map(([kind, count]) => [
          `errors from "${kind}"`,
          count ?? 0,
        ]),
      ),
    },
  };
}
