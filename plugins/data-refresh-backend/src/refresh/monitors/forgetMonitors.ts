import type { Definition } from 'backstage-plugin-data-refresh-common/internal';
import { mayInherit } from '../../query/sources/Source';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { SourceContext } from '../SourceContext';
import { findMemories, forgetLearned, subjectKey } from './records';

/** Drops the measured values of dashboards that no longer want them, or whose new file may not read them. */
export async function forgetMonitors(
  { tx, context }: LockedStatuses<SourceContext>,
  dashboards: Map<number, Definition & { location: string }>,
): Promise<void> {
  for (const stored of await findMemories(tx, [...dashboards.keys()])) {
    const { dashboardId, subject, location, origins } = stored;
    const dashboard = dashboards.get(dashboardId)!;
    const table = dashboard.checks.find(
      check => check.rule.kind === 'table' && subjectKey(check) === subject,
    );
    const isGone = !table && subject.startsWith(subjectKey({ table: '' }));
    const declarer = {
      location: dashboard.location,
      project: table?.project?.name,
    };
    const mayKeep = origins.every(({ source }) =>
      mayInherit(declarer, { location, source }, context.sources),
    );
    if (dashboard.monitors === 'off' || isGone || !mayKeep) {
      await forgetLearned(tx, { dashboardId, subject });
    }
  }
}
