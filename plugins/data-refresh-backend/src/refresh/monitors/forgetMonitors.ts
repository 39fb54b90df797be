import type { MonitorMode } from 'backstage-plugin-data-refresh-common';
import { mayInherit } from '../../query/sources/Source';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { SourceContext } from '../SourceContext';
import { findMemories, forgetLearned } from './records';

/** Drops the measured values of dashboards that no longer want them, or whose new file may not read them. */
export async function forgetMonitors(
  { tx, context }: LockedStatuses<SourceContext>,
  dashboards: Map<number, { monitors?: MonitorMode; location: string }>,
): Promise<void> {
  for (const stored of await findMemories(tx, [...dashboards.keys()])) {
    const { dashboardId, subject, location, origins } = stored;
    const dashboard = dashboards.get(dashboardId)!;
    const mayKeep = origins.every(({ source }) =>
      mayInherit(dashboard, { location, source }, context.sources),
    );
    if (dashboard.monitors === 'off' || !mayKeep) {
      await forgetLearned(tx, { dashboardId, subject });
    }
  }
}
