import {
  FAILURE_CLASSES,
  type Failure,
} from 'backstage-plugin-data-refresh-common';
import type { Translate } from '../translation';

/** Why a run failed and what to do about it. Of an unknown class, only that it failed. */
export function describeFailure(
  failure: Failure,
  t: Translate,
): { reason: string; remedy?: string } {
  const known = FAILURE_CLASSES.find(name => name === failure.class);
  return known
    ? { reason: failure.reason, remedy: t(`failure.remedy.${known}`) }
    : { reason: t('failure.unknown') };
}
