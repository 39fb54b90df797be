import { isOwed } from '../../verdict/status/deadlines';
import { holdsAlerts, isAboutToLearn } from '../../verdict/status/maintenance';
import { stateGivenBy } from '../../verdict/upstream/traceTrouble';
import type { LastReview } from './records';
import { isOfMonitor, type Situation, type Trouble } from './troubles';

/** The kinds of check that fail for lack of new data. */
const ABOUT_NEW_DATA = [
  'maxAge',
  'freshness',
  'changesWithin',
  'volume',
  'anomaly',
];

function followsFromUpstream(trouble: Trouble): boolean {
  const { kind, check, outageOf } = trouble;
  return kind === 'check'
    ? !outageOf &&
        (isOfMonitor(trouble) ||
          ABOUT_NEW_DATA.includes(check?.definition.rule.kind ?? ''))
    : kind === 'stale' || kind === 'upstream';
}

/**
 * `excused`: maintenance upstream explains why the dashboard has no new data. That lasts
 * until it has run after the upstream's recovery. `excusing`: its dependants are excused too.
 */
export function excusesOf(
  { status, upstream, covered, last }: Situation & { last: LastReview },
  now: number,
): Pick<LastReview, 'excused' | 'excusing'> {
  const isCatchingUp =
    isAboutToLearn(status, now) ||
    (upstream === 'healthy' && isOwed(status, now));
  const excused = covered.maintenance || (last.excused && isCatchingUp);
  return {
    excused,
    excusing:
      (excused || holdsAlerts(status, now)) &&
      stateGivenBy(status, now) !== 'healthy',
  };
}

/** Whether some troubles open no incident and send no message, because of maintenance here or upstream. */
export function waitsForMaintenance(
  situation: Situation & { last: LastReview },
  troubles: Trouble[],
  now: number,
): boolean {
  return (
    holdsAlerts(situation.status, now) ||
    (excusesOf(situation, now).excused && troubles.every(followsFromUpstream))
  );
}
