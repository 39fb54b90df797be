import {
  FAILURE_CLASSES,
  type Failure,
  type FailureClass,
  type RefreshKind,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Translate } from '../translation';

const OF_THE_SOURCE: string[] = [
  'connection_auth',
  'connection_unreachable',
  'connection_timeout',
  'connection_removed',
  'ssl_failed',
  'runner_unavailable',
] satisfies FailureClass[];

/** Whether the source could not be used at all, whatever the query. */
export function isConnectionFailure(failure: Failure): boolean {
  return OF_THE_SOURCE.includes(failure.class);
}

/** Why a run failed and what to do about it. Of an unknown class, only that it failed. */
export function describeFailure(
  failure: Failure,
  t: Translate,
  kind: RefreshKind = 'queried',
): { reason: string; remedy?: string } {
  if (failure.class === 'lost' && kind !== 'queried') {
    return { reason: failure.reason, remedy: t('failure.lostOutside') };
  }
  const known = FAILURE_CLASSES.find(name => name === failure.class);
  return known
    ? { reason: failure.reason, remedy: t(`failure.remedy.${known}`) }
    : { reason: t('failure.unknown') };
}
