import { sumBy } from 'lodash';
import type { Evidence } from '../Evidence';
import type { Finding } from './Finding';

const NO_ROOM = /ENOSPC|No space left|EFBIG|File too large/g;

/** The faults all struck and were felt, and no replica ended but by one. */
export function theFaultsWereWeathered({
  faults,
  refused,
  crashes,
  texts,
}: Pick<Evidence, 'faults' | 'refused' | 'crashes' | 'texts'>): Finding {
  return {
    violations: [
      ...faults
        .filter(({ planned, struck }) => struck < planned)
        .map(({ kind, planned, struck }) => `${kind}: ${struck} of ${planned}`),
      ...(crashes > 0 ? [`Replicas that ended by themselves: ${crashes}`] : []),
    ],
    needs: {
      faults: sumBy(faults, 'struck'),
      ...Object.fromEntries(faults.map(({ kind, struck }) => [kind, struck])),
      'connections refused': refused.source,
      ...(faults.some(({ kind }) => kind === 'disk filled') && {
        'reports of no room': sumBy(
          Object.values(texts),
          text => text.match(NO_ROOM)?.length ?? 0,
        ),
      }),
      'catalog reads refused': refused.catalog,
      'alerts refused': refused.peer,
    },
  };
}
