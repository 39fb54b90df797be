import {
  ifRefused,
  toolList,
  type DiscoveredItem,
  type Listing,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { assetSchema, type Asset } from './assets';
import { pages } from './pages';
import { dagSchema, isSwitchedOff } from './schedule';
import type { AirflowTarget } from './schemas';
import type { AirflowApi } from './signIn';

/** What Airflow gives a task that names no owner. */
const DEFAULT_OWNER = 'airflow';

const listedDagSchema = dagSchema.extend({
  dag_id: z.string(),
  dag_display_name: z.string().nullish(),
  description: z.string().nullish(),
  owners: z.array(z.string()),
  tags: z.array(z.object({ name: z.string() })).nullish(),
});

type Dag = z.infer<typeof listedDagSchema>;
type Item = DiscoveredItem<AirflowTarget>;

/** Airflow hides a DAG whose file no longer imports, just as one that was deleted. */
function isDeleted(dag: Dag): boolean {
  return (dag.is_stale ?? dag.is_active === false) && !dag.has_import_errors;
}

function toItem(api: AirflowApi, dag: Dag): Item {
  return {
    id: dag.dag_id,
    name: dag.dag_id,
    type: 'job',
    title: dag.dag_display_name ?? dag.dag_id,
    description: dag.description ?? undefined,
    // Airflow gives both in no fixed order.
    tags: dag.tags?.map(({ name }) => name).sort(),
    owners: dag.owners.filter(owner => owner !== DEFAULT_OWNER).sort(),
    links: [{ url: api.pageOf(dag.dag_id), title: 'Open in Airflow' }],
    refresh: { kind: 'watched', target: { dag: dag.dag_id } },
    switchedOff: isSwitchedOff(dag),
  };
}

function link(items: Map<string, Item>, asset: Asset): void {
  const { table, readers, writers } = asset;
  const listed = (ids: Set<string>): Item[] =>
    [...ids].flatMap(id => items.get(id) ?? []);
  for (const writer of table ? listed(writers) : []) {
    (writer.writesTables ??= []).push(table!);
  }
  for (const reader of listed(readers).filter(({ id }) => !writers.has(id))) {
    if (table) {
      // The portal joins these by the table, and knows which of them dbt builds.
      (reader.readsTables ??= []).push(table);
    } else {
      const upstreams = listed(writers).map(({ id }) => id);
      reader.reads = [
        ...new Set([...(reader.reads ?? []), ...upstreams]),
      ].sort();
    }
  }
}

/** Every DAG, linked through the assets that it reads and writes. */
export async function discover(
  api: AirflowApi,
): Promise<Listing<AirflowTarget>> {
  const isOld = api.version === 2;
  const dags = await toolList(
    pages(api, ['dags'], 'dags', listedDagSchema, {
      order_by: 'dag_id',
      [isOld ? 'only_active' : 'exclude_stale']: 'false',
    }),
    dag => dag.dag_id,
  );
  const resource = isOld ? 'datasets' : 'assets';
  const assets = await toolList(
    pages(api, [resource], resource, assetSchema, {
      order_by: 'id',
      ...(!isOld && { only_active: 'false' }),
    }),
    asset => asset.id,
  ).catch(ifRefused(undefined));

  const items = new Map(
    dags.entries
      .filter(dag => !isDeleted(dag))
      .map(dag => [dag.dag_id, toItem(api, dag)]),
  );
  assets?.entries.forEach(asset => link(items, asset));
  if (!assets?.whole) {
    for (const item of items.values()) {
      item.unknownReads = 'Airflow did not list all of its assets.';
    }
  }
  return { items: [...items.values()], complete: dags.whole };
}
