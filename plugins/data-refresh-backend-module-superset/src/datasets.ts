import { unescape } from 'node:querystring';
import {
  ifRefused,
  type DiscoveredPart,
  type TablePlace,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import type { SupersetSettings } from './schemas';
import { idOf, type SupersetApi } from './SupersetApi';

/** Where SQLAlchemy's name for a kind of database is not the usual one. */
const KINDS = new Map([
  ['postgresql', 'postgres'],
  ['mariadb', 'mysql'],
]);
const JINJA = /\{[{%]/;

const datasetSchema = z.object({
  id: z.int(),
  table_name: z.string(),
  catalog: z.string().nullish(),
  schema: z.string().nullish(),
  sql: z.string().nullish(),
  database: z.object({ id: z.int(), database_name: z.string() }),
});

type Dataset = z.infer<typeof datasetSchema>;

/** What a dataset reads, or a sentence that says why that cannot be worked out. */
export type DatasetReads = DiscoveredPart | string;

/** Only the address is kept: the URI also holds a user name. */
function placeOf(uri: string): TablePlace | undefined {
  const url = URL.canParse(uri) ? new URL(uri) : undefined;
  if (!url?.hostname) {
    return undefined;
  }
  const [backend] = url.protocol.split(/[+:]/);
  const kind = KINDS.get(backend) ?? backend;
  const port = Number(url.port) || undefined;
  const connection = { kind, host: url.hostname, port };
  const [first, second] = url.pathname.split('/').filter(Boolean).map(unescape);
  if (kind === 'bigquery') {
    return { connection, database: url.hostname, schema: first };
  }
  return kind === 'mysql'
    ? { connection, schema: first }
    : { connection, database: first, schema: second };
}

async function readPlace(
  api: SupersetApi,
  { databases }: SupersetSettings,
  { id, database_name: name }: Dataset['database'],
): Promise<TablePlace | undefined> {
  if (Object.hasOwn(databases, name)) {
    return { source: databases[name] };
  }
  const connection = await api
    .get(
      ['database', id, 'connection'],
      z.object({ sqlalchemy_uri: z.string() }),
    )
    .catch(ifRefused(undefined));
  return connection && placeOf(connection.sqlalchemy_uri);
}

function readsOf(dataset: Dataset, base: TablePlace | undefined): DatasetReads {
  const { catalog, schema, table_name: name, sql } = dataset;
  if (!base) {
    return "Superset does not say where one of its databases is. Name it under the source's `databases`.";
  }
  if (JINJA.test(sql ?? '')) {
    return 'One of its datasets is a Jinja template, whose tables cannot be worked out.';
  }
  const id = idOf('dataset', dataset.id);
  const place = {
    ...base,
    database: catalog || base.database,
    schema: schema || base.schema,
  };
  // The name of a virtual dataset is no table's.
  return sql?.trim()
    ? { id, queries: [{ ...place, sql }] }
    : { id, readsTables: [{ ...place, name }] };
}

/** What each dataset reads, by its id in Superset. */
export async function readDatasets(
  api: SupersetApi,
  settings: SupersetSettings,
): Promise<Map<number, DatasetReads>> {
  const places = new Map<number, TablePlace | undefined>();
  const reads = new Map<number, DatasetReads>();
  for (const dataset of (await api.list('dataset', datasetSchema)).entries) {
    const { database } = dataset;
    if (!places.has(database.id)) {
      places.set(database.id, await readPlace(api, settings, database));
    }
    reads.set(dataset.id, readsOf(dataset, places.get(database.id)));
  }
  return reads;
}
