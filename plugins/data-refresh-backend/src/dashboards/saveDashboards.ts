import {
  durationToMillis,
  type Definition,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { keyBy, sortBy } from 'lodash';
import { declareChecks } from '../checks/updateChecks';
import type { Context } from '../Context';
import { assignPlans } from '../plans/assignPlans';
import { redirectRun } from '../runs/redirectRun';
import { getRuns, lockRuns } from '../runs/RunRecord';
import { mayInherit } from '../sources/mayInherit';
import { reconcile } from '../status/reconcile';
import { dashboardsTable } from './DashboardRecord';
import type { Declaration } from './declaration';
import { ensureVersions } from './versions';

async function idsOf(
  tx: Knex.Transaction,
  declarations: Declaration[],
): Promise<Map<number, Declaration>> {
  const records = sortBy(
    declarations.map(({ record }) => record),
    'entityRef',
  );
  await tx('dashboards')
    .insert(records.map(dashboardsTable.toRow))
    .onConflict('entity_ref')
    .ignore();
  const byRef = keyBy(declarations, ({ record }) => record.entityRef);
  const rows = await tx('dashboards')
    .whereIn('entity_ref', Object.keys(byRef))
    .select<{ id: number; entity_ref: string }[]>('id', 'entity_ref');
  return new Map(rows.map(row => [row.id, byRef[row.entity_ref]]));
}

/** Stores one batch of new, changed or returning dashboards. */
export async function saveDashboards(
  context: Context,
  tx: Knex.Transaction,
  declarations: Declaration[],
): Promise<void> {
  const byId = await idsOf(tx, declarations);
  const ids = [...byId.keys()];

  await reconcile(context, tx, ids, async ledger => {
    // Only under the lock, so that a run never mixes two declarations.
    await tx('dashboards')
      .insert(declarations.map(({ record }) => dashboardsTable.toRow(record)))
      .onConflict('entity_ref')
      .merge();

    const definitions = new Map<number, Definition & { location: string }>();
    byId.forEach(({ definition, record }, id) => {
      if (definition) {
        definitions.set(id, { ...definition, location: record.location });
      }
    });
    const versions = await ensureVersions(tx, definitions);

    for (const [id, { state, definition }] of byId) {
      const terms = definition && {
        schedule: definition.schedule,
        grace: definition.grace ? durationToMillis(definition.grace) : null,
        version: versions.get(id)!,
      };
      ledger.record(id, { type: 'declared', state, terms });
    }

    // A verdict must not rest on data that its dashboard may not serve.
    const servedIds = [...definitions.keys()].map(
      id => ledger.get(id).servedRunId,
    );
    for (const served of await getRuns(tx, servedIds)) {
      if (
        !mayInherit(
          definitions.get(served.dashboardId)!,
          served,
          context.sources,
        )
      ) {
        ledger.record(served.dashboardId, { type: 'disinherited' });
      }
    }
    await declareChecks(ledger, definitions);
    await assignPlans(ledger, ids);

    const activeIds = ids.map(id => ledger.get(id).activeRunId);
    for (const run of await lockRuns(tx, activeIds)) {
      if (run.status === 'queued') {
        await redirectRun(ledger, run);
      }
    }
  });
}
