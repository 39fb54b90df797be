import {
  durationToMillis,
  type Definition,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { keyBy, map } from 'lodash';
import { recordActivity, type Entry } from '../platform/activity';
import { revokeAllKeys } from '../platform/keys';
import { mayInherit } from '../query/sources/Source';
import { declareChecks } from '../refresh/checks/updateChecks';
import { assignPlans } from '../refresh/plans/assignPlans';
import { redirectQueued } from '../refresh/runs/redirectRun';
import { getRuns } from '../refresh/runs/RunRecord';
import {
  addDashboards,
  findDashboards,
  getDashboards,
  updateDashboards,
  type DashboardRecord,
} from '../verdict/dashboards/DashboardRecord';
import { ensureVersions } from '../verdict/dashboards/versions';
import { reconcile, type LockedStatuses } from '../verdict/status/reconcile';
import type { Status } from '../verdict/status/Status';
import type { CatalogContext } from './CatalogContext';
import type { Declaration } from './declaration';
import { survivingOverrides } from './overrides';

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

async function idsOf(
  tx: Knex.Transaction,
  declarations: Declaration[],
): Promise<Map<number, Declaration>> {
  await addDashboards(tx, map(declarations, 'record'));
  const byRef = keyBy(declarations, ({ record }) => record.entityRef);
  const rows = await findDashboards(
    tx,
    { entityRef: Object.keys(byRef) },
    'id',
    'entityRef',
  );
  return new Map(rows.map(row => [row.id, byRef[row.entityRef]]));
}

/** Told of the locked dashboards whose queries or target have changed. */
export type OnNewVersions = (
  locked: LockedStatuses,
  ids: number[],
) => Promise<void>;

/** Stores one batch of new, changed or returning dashboards. */
export async function saveDashboards(
  context: CatalogContext,
  tx: Knex.Transaction,
  declarations: Declaration[],
  onNewVersions: OnNewVersions,
): Promise<void> {
  const byId = await idsOf(tx, declarations);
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
      ids.map(id => ({
        ...byId.get(id)!.record,
        id,
        overrides: overrides.get(id),
      })),
    );
    await revokeAllKeys(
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
        !mayInherit(
          definitions.get(served.dashboardId)!,
          served,
          context.sources,
        )
      ) {
        locked.record(served.dashboardId, { type: 'runsDropped' });
      }
    }
    await declareChecks(locked, definitions);
    await assignPlans(locked, ids);
    await redirectQueued(locked, ids);
    await onNewVersions(locked, renewed);
  });
}
