import {
  PUSH,
  type Dataset,
  type Definition,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { groupBy, map, omit, uniq } from 'lodash';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { hashOf } from '../../platform/hashOf';

/** Each distinct source, datasets and target that a dashboard has had. */
const versionsTable = new Table('versions', {
  dashboardId: column.number,
  number: column.number,
  hash: column.text,
  /** The catalog file that storage format 1 put into the hash of a pushed version. */
  hashedLocation: column.text.orNull,
  source: column.text,
  datasets: column.json<Dataset[]>(),
});

type Version = RecordOf<typeof versionsTable>;

/** Other `target.models` are another view of the same dbt runs, so they make no new version. */
function followedBy({ source, target }: Definition): Definition['target'] {
  if (source !== PUSH) {
    return target;
  }
  return target?.job ? omit(target, 'models') : undefined;
}

/** The version number of each dashboard's definition, storing those that are new. */
export async function ensureVersions(
  tx: Knex.Transaction,
  definitions: Map<number, Definition>,
): Promise<Map<number, number>> {
  const existing = groupBy(
    await versionsTable.find(
      tx,
      { dashboardId: [...definitions.keys()] },
      'dashboardId',
      'number',
      'hash',
      'hashedLocation',
    ),
    'dashboardId',
  );
  const numbers = new Map<number, number>();
  const added: Version[] = [];
  for (const [id, definition] of definitions) {
    const { source, datasets } = definition;
    const versions = existing[id] ?? [];
    const hashWith = (location: string | null): string =>
      hashOf([source, datasets, followedBy(definition), location ?? false]);
    const known = versions.find(
      version => version.hash === hashWith(version.hashedLocation),
    );
    const number = known?.number ?? versions.length + 1;
    numbers.set(id, number);
    if (!known) {
      added.push({
        dashboardId: id,
        number,
        hash: hashWith(null),
        hashedLocation: null,
        source,
        datasets,
      });
    }
  }
  await versionsTable.insert(tx, added);
  return numbers;
}

/** The datasets of one version each of some dashboards, in the order asked for. */
export async function getDatasets(
  db: Knex,
  wanted: { dashboardId: number; version: number | null }[],
): Promise<Dataset[][]> {
  const found = await versionsTable.find(db, {
    dashboardId: map(wanted, 'dashboardId'),
    number: uniq(map(wanted, 'version')),
  });
  const byDashboard = groupBy(found, 'dashboardId');
  return wanted.map(
    ({ dashboardId, version }) =>
      byDashboard[dashboardId]?.find(each => each.number === version)
        ?.datasets ?? [],
  );
}
