import {
  durationToMillis,
  type Definition,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { difference, map, pick } from 'lodash';
import { recordActivity, type Entry } from '../platform/activity';
import { revokeDataKeys } from '../platform/keys';
import { mayInherit } from '../query/sources/Source';
import { declareChecks } from '../refresh/checks/updateChecks';
import { assignMaintenance } from '../refresh/maintenance/assignMaintenance';
import { forgetMonitors } from '../refresh/monitors/forgetMonitors';
import { assignPlans } from '../refresh/plans/assignPlans';
import { redirectQueued } from '../refresh/runs/redirectRun';
import { getRuns } from '../refresh/runs/RunRecord';
import {
  getDashboards,
  updateDashboards,
  type DashboardRecord,
} from '../verdict/dashboards/DashboardRecord';
import { ensureVersions } from '../verdict/dashboards/versions';
import { reconcile } from '../verdict/status/reconcile';
import type { Status } from '../verdict/status/Status';
import type { CatalogContext } from './CatalogContext';
import type { Declaration } from './declaration';
import { survivingOverrides } from './overrides';
import { handOver, takeRefs } from './ownership';
import type { SyncListeners } from './SyncListeners';

function activityOf(
  status: Status,
  before: DashboardRecord,
  { record }: Declaration,
): Entry {
  // A row that has just been inserted already has the new hash.
  const added = before.hash === record.hash || status.removedAt !== null;
  const [problem] = record.problems;
  const what = added ? 'Added from the catalog' : 'Changed in the catalog';
  return {
    kind: 'dashboard',
    status: problem ? 'failed' : 'succeeded',
    dashboardId: status.dashboardId,
    text: problem ? `${what}, with a mistake at ${problem.path}.` : `${what}.`,
  };
}

/** Stores one batch of new, changed or returning dashboards. */
export async function saveDashboards(
  context: CatalogContext,
  tx: Knex.Transaction,
  declarations: Declaration[],
  listeners: SyncListeners,
): Promise<void> {
  const idOf = await takeRefs(context, tx, map(declarations, 'record'));
  const byId = new Map(
    declarations.map(each => [idOf.get(each.record.entityRef)!, each]),
  );
  const ids = [...byId.keys()];

  await reconcile(context, tx, ids, async locked => {
    const before = await getDashboards(tx, ids);
    const overrides = new Map(
      ids.map(id => [
        id,
        survivingOverrides(before.get(id)!, byId.get(id)!.record),
      ]),
    );
    await updateDashboards(
      tx,
      [...byId].map(([id, { record, definition }]) => ({
        ...record,
        id,
        overrides: overrides.get(id),
        // A job goes on reporting while the definition is invalid.
        ...(!definition &&
          locked.get(id).kind === 'pushed' &&
          pick(before.get(id), 'target')),
      })),
    );
    const handovers = ids
      .map(id => ({ before: before.get(id)!, after: byId.get(id)!.record }))
      .filter(each => each.before.owner !== each.after.owner);
    if (handovers.length > 0) {
      await handOver(locked, handovers);
      await listeners.onHandovers(tx, handovers);
    }
    // Any file can name any owner, so a move ends the data keys too.
    await revokeDataKeys(
      tx,
      ids.filter(
        id => before.get(id)!.location !== byId.get(id)!.record.location,
      ),
    );
    // Another replica may have stored the very same declaration meanwhile.
    const news = ids.filter(
      id =>
        before.get(id)!.hash !== byId.get(id)!.record.hash || locked.isNew(id),
    );
    await recordActivity(
      tx,
      locked.now,
      ...news.map(id =>
        activityOf(locked.get(id), before.get(id)!, byId.get(id)!),
      ),
    );

    const definitions = new Map<number, Definition & { location: string }>();
    byId.forEach(({ definition, record }, id) => {
      if (definition) {
        definitions.set(id, { ...definition, location: record.location });
      }
    });
    const versions = await ensureVersions(tx, definitions);
    const renewed = [...versions]
      .filter(([id, version]) => version !== locked.get(id).version)
      .map(([id]) => id);

    for (const [id, { state, definition }] of byId) {
      const own = overrides.get(id)!;
      const terms = definition && {
        schedule: own.schedule?.value ?? definition.schedule,
        grace: definition.grace ? durationToMillis(definition.grace) : null,
        deadline: definition.deadline,
        version: versions.get(id)!,
        kind: context.sources.get(definition.source)!.kind,
        triggered: definition.trigger,
      };
      locked.record(id, {
        type: 'declared',
        state: own.state?.value ?? state,
        terms,
      });
    }

    // A verdict must not rest on data that its dashboard may not serve.
    const servedIds = [...definitions.keys()].map(
      id => locked.get(id).servedRunId,
    );
    for (const served of await getRuns(tx, servedIds)) {
      if (
        served.kind !== 'pushed' &&
        !mayInherit(
          byId.get(served.dashboardId)!.record,
          served,
          context.sources,
        )
      ) {
        locked.record(served.dashboardId, { type: 'runsDropped' });
      }
    }
    await declareChecks(locked, definitions);
    await forgetMonitors(locked, definitions);
    await assignPlans(locked, ids);
    await assignMaintenance(locked, ids);
    await redirectQueued(locked, ids);
    await listeners.onNewVersions(locked, renewed);
    await listeners.onEdits(locked, difference([...versions.keys()], renewed));
  });
}
