import {
  PUSH,
  type Dataset,
  type Definition,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { groupBy } from 'lodash';
import { anyOf } from '../../platform/database/dialect';
import { hashOf } from '../../platform/hashOf';

interface VersionRow {
  dashboard_id: number;
  number: number;
  hash: string;
}

/** The version number of each dashboard's definition, storing those that are new. */
export async function ensureVersions(
  tx: Knex.Transaction,
  definitions: Map<number, Definition & { location: string }>,
): Promise<Map<number, number>> {
  const existing = groupBy(
    await tx('versions')
      .where(anyOf(tx, 'dashboard_id', [...definitions.keys()]))
      .select<VersionRow[]>('dashboard_id', 'number', 'hash'),
    'dashboard_id',
  );

  const numbers = new Map<number, number>();
  const added: (VersionRow & { source: string; datasets: string })[] = [];
  for (const [id, { source, datasets, target, location }] of definitions) {
    const versions = existing[id] ?? [];
    // Any file may use `push`, so what was pushed for one file is no other's.
    const hash = hashOf([
      source,
      datasets,
      target,
      source === PUSH && location,
    ]);
    const known = versions.find(version => version.hash === hash);
    const number = known?.number ?? versions.length + 1;
    numbers.set(id, number);
    if (!known) {
      const json = JSON.stringify(datasets);
      added.push({ dashboard_id: id, number, hash, source, datasets: json });
    }
  }
  if (added.length > 0) {
    await tx('versions').insert(added);
  }
  return numbers;
}

export async function getDatasets(
  db: Knex,
  dashboardId: number,
  version: number,
): Promise<Dataset[]> {
  const row = await db('versions')
    .where({ dashboard_id: dashboardId, number: version })
    .first<{ datasets: string }>('datasets');
  return JSON.parse(row.datasets);
}
