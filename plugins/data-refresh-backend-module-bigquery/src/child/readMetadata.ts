import type { TableMetadata as Table } from '@google-cloud/bigquery';
import {
  SourceError,
  type TableMetadata,
} from 'backstage-plugin-data-refresh-node/driver';
import type { BigQuerySettings } from '../settings';
import type { Api } from './Api';

/** Asks `tables.get`, which is free, and alone says whether rows are being streamed in. */
export async function readMetadata(
  api: Api,
  settings: BigQuerySettings,
  names: string[],
): Promise<TableMetadata | undefined> {
  const [name, dataset = settings.dataset, project = settings.project] = [
    ...names,
  ].reverse();
  if (!dataset) {
    throw new SourceError(
      'query_error',
      `Write table "${name}" with its dataset, or give the source a dataset`,
    );
  }
  // For a wildcard, BigQuery gives the present as the time of the last change.
  if (name.endsWith('*') || /^information_schema$/i.test(dataset)) {
    return {};
  }
  const table = await api<Table>({
    projectId: encodeURIComponent(project),
    uri: `/datasets/${encodeURIComponent(dataset)}/tables/${encodeURIComponent(name)}`,
  }).catch((error: SourceError) =>
    error.code === 'NOT_FOUND' ? undefined : Promise.reject(error),
  );
  if (!table) {
    return undefined;
  }
  const isExact =
    table.type === 'TABLE' &&
    !table.streamingBuffer &&
    !table.biglakeConfiguration;
  return isExact
    ? { rowCount: table.numRows, changedAt: Number(table.lastModifiedTime) }
    : {};
}
