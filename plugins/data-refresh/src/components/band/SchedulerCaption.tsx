import { Alert } from '@backstage/ui';
import type { Summary } from 'backstage-plugin-data-refresh-common';
import { useConnection } from '../../live/useConnection';
import { useTranslate } from '../../translation';
import { Age } from '../common/values/Age';
import { Note } from '../common/layout/Note';

/** The age of the last sweep, so that a dead engine is not taken for broken dashboards. */
export function SchedulerCaption(props: {
  scheduler: Summary['scheduler'];
}): JSX.Element | null {
  const { lastSweepAt, delayed } = props.scheduler;
  const t = useTranslate();
  // An old picture of the heartbeat would blame the scheduler for an outage.
  const { confirmed } = useConnection();
  if (!lastSweepAt || !(confirmed || delayed)) {
    return null;
  }
  const age = <Age at={lastSweepAt} />;
  return delayed ? (
    <Alert status="warning" icon title={t('scheduler.delayed', { age })} />
  ) : (
    <Note>{t('scheduler.lastSweep', { age })}</Note>
  );
}
