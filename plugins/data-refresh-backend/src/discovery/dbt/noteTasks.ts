import { compact, maxBy } from 'lodash';
import { noteJobOfBuild } from '../../external/reports/jobBuilds';
import type { SourceContext } from '../../refresh/SourceContext';
import type { Project } from '../Project';
import type { DeclaredItem } from '../records';
import type { NodeResult } from './Build';
import type { Outline } from './Outline';

/**
 * Tells the Airflow jobs what their tasks have posted for the nodes in `changed`.
 * This follows the delivery, so that it also covers entities that came later.
 */
export async function noteTasks(
  context: SourceContext,
  project: Project,
  stored: { outline: Outline; results: NodeResult[] },
  declared: Map<string, DeclaredItem>,
  changed: Set<string>,
): Promise<void> {
  const bySubject = Map.groupBy(stored.results, result => result.subject);
  const posted = stored.outline.nodes.flatMap(({ id, tests }) =>
    [id, ...tests].flatMap(subject => {
      const newest = maxBy(bySubject.get(subject), 'at');
      const dashboardId = declared.get(id)?.dashboardId;
      return newest?.task ? { ...newest, id, dashboardId } : [];
    }),
  );
  for (const all of Map.groupBy(posted, ({ task }) =>
    JSON.stringify(task),
  ).values()) {
    if (all.some(({ id }) => changed.has(id))) {
      const failedIds = all
        .filter(each => each.outcome === 'bad')
        .map(each => each.dashboardId);
      await noteJobOfBuild(context, {
        ...all[0].task!,
        project,
        ids: compact(all.map(each => each.run && each.dashboardId)),
        // If no entity shows a failure, the job reports it as its own.
        failedIds: failedIds.includes(undefined) ? [] : compact(failedIds),
      });
    }
  }
}
