import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { VerdictPill } from './VerdictPill';

/** Says that a dashboard is paused, archived or stopped by its plan, if its verdict does not. */
export function StatePill(props: { dashboard: Dashboard }): JSX.Element | null {
  const { state, lapse, verdict } = props.dashboard;
  const stopped = state === 'active' ? lapse && 'plan_lapsed' : state;
  return stopped && stopped !== verdict ? (
    <VerdictPill verdict={stopped} />
  ) : null;
}
