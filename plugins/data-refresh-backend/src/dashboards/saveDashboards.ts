import {
  durationToMillis,
  type Definition,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { keyBy, sortBy } from 'lodash';
import { declareChecks } from '../checks/updateChecks';
import type { Context } from '../Context';
import { closeRun } from '../runs/closeRun';
import { failureOf } from '../runs/failures';
import { lockRuns, updateRun, type RunRecord } from '../runs/RunRecord';
import { reconcile, type Ledger } from '../status/reconcile';
import { dashboardsTable } from './DashboardRecord';
import type { Declaration } from './declaration';
import { ensureVersions } from './versions';

/** A run that has not started yet runs what is declared now, or not at all. */
async function redirectQueuedRun(
  { sources }: Context,
  ledger: Ledger,
  run: RunRecord,
  { record, definition }: Declaration,
): Promise<void> {
  if (definition) {
    await updateRun(ledger.tx, run.id, {
      source: definition.source,
      location: record.location,
      version: ledger.get(run.dashboardId).version!,
    });
  } else if (sources.has(run.source)) {
    await closeRun(ledger, run, { status: 'cancelled' });
  } else {
    const failure = failureOf('connection_removed', run);
    await closeRun(ledger, run, { status: 'failed', failure });
  }
}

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

  await reconcile(tx, ids, context.clock(), async ledger => {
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

    await declareChecks(ledger, definitions);

    const activeIds = ids.map(id => ledger.get(id).activeRunId);
    for (const run of await lockRuns(tx, activeIds)) {
      if (run.status === 'queued') {
        await redirectQueuedRun(
          context,
          ledger,
          run,
          byId.get(run.dashboardId)!,
        );
      }
    }
  });
}
