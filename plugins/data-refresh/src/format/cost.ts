import type { Run } from 'backstage-plugin-data-refresh-common';
import type { Translate } from '../translation';
import { formatSize } from './numbers';
import { formatElapsed } from './time';

const FORMATS = [
  ['bytesScanned', formatSize],
  ['bytesBilled', formatSize],
  ['computeMs', formatElapsed],
] as const;

/** What sources reported for a run's queries. Undefined if none did. */
export function describeCost({ cost }: Run, t: Translate): string | undefined {
  const parts = FORMATS.flatMap(([key, format]) =>
    cost?.[key] === undefined
      ? []
      : t(`run.cost.${key}`, { amount: format(cost[key], t) }),
  ).join(', ');
  return parts ? t('run.cost.all', { parts }) : undefined;
}
