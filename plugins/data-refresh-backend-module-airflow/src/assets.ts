import type { TableName } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';

const dagIdsSchema = z
  .array(z.object({ dag_id: z.string() }).transform(each => each.dag_id))
  .default([]);

/** An asset, which Airflow 2 calls a dataset. */
export const assetSchema = z
  .object({
    id: z.int(),
    uri: z.string(),
    producing_tasks: dagIdsSchema,
    // Up to Airflow 3.0
    consuming_dags: dagIdsSchema,
    // From Airflow 3.1
    scheduled_dags: dagIdsSchema,
    consuming_tasks: dagIdsSchema,
  })
  .transform(asset => ({
    id: asset.id,
    table: tableOf(asset.uri),
    writers: new Set(asset.producing_tasks),
    readers: new Set([
      ...asset.consuming_dags,
      ...asset.scheduled_dags,
      ...asset.consuming_tasks,
    ]),
  }));

export type Asset = z.infer<typeof assetSchema>;

/** By scheme, the URIs that Airflow's providers define for tables. */
const URI_FORMS = new Map([
  ['postgres:', { kind: 'postgres', parts: 3 }],
  ['postgresql:', { kind: 'postgres', parts: 3 }],
  ['mysql:', { kind: 'mysql', parts: 2 }],
  ['mariadb:', { kind: 'mysql', parts: 2 }],
  ['trino:', { kind: 'trino', parts: 3 }],
]);

function tableOf(uri: string): TableName | undefined {
  try {
    const { protocol, hostname, port, pathname } = new URL(uri);
    const form = URI_FORMS.get(protocol);
    const parts = pathname.split('/').filter(Boolean).map(decodeURIComponent);
    if (!hostname || parts.length !== form?.parts) {
      return undefined;
    }
    const [name, schema, database] = parts.reverse();
    const connection = {
      kind: form.kind,
      host: hostname,
      port: Number(port) || undefined,
    };
    return { connection, database, schema, name };
  } catch {
    // An asset's URI may be any text.
    return undefined;
  }
}
