import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { resolve as resolvePath } from 'node:path';
import { pipeline } from 'node:stream/promises';
import {
  VERDICT_HEADER,
  type DataFormat,
  type DataQuery,
  type DatasetRows,
} from 'backstage-plugin-data-refresh-common';
import type { Response } from 'express';
import type { DataExport } from '../operations/DataOperations';
import { toIso } from '../../platform/time';
import type { Call } from './Route';

export const MEDIA_TYPES: Record<DataFormat, string> = {
  json: 'application/json',
  csv: 'text/csv',
  parquet: 'application/vnd.apache.parquet',
};

/** The rows in the file, with the rest of the reply around them. */
async function sendJson(
  response: Response,
  { snapshot }: DataExport,
  path: string,
): Promise<void> {
  const facts: Omit<DatasetRows, 'rows'> = {
    columns: snapshot.columns,
    totalRows: snapshot.rows,
    runId: String(snapshot.runId),
    refreshedAt: toIso(snapshot.createdAt),
  };
  const [before, after] = [
    `${JSON.stringify(facts).slice(0, -1)},"rows":`,
    '}',
  ];
  const length = (await stat(path)).size + Buffer.byteLength(before + after);
  response.type(MEDIA_TYPES.json).set('Content-Length', `${length}`);
  await pipeline(async function* body() {
    yield before;
    yield* createReadStream(path);
    yield after;
  }, response);
}

/** With ranges, which is how DuckDB and its kin read a file by URL. */
function sendFile(
  response: Response,
  data: DataExport,
  path: string,
): Promise<void> {
  const { dashboardName, snapshot, format } = data;
  response
    .attachment(`${dashboardName}-${snapshot.dataset}.${format}`)
    .type(MEDIA_TYPES[format]);
  response.set('Last-Modified', new Date(snapshot.createdAt).toUTCString());
  return new Promise((resolve, reject) =>
    response.sendFile(resolvePath(path), { dotfiles: 'allow' }, error =>
      error ? reject(error) : resolve(),
    ),
  );
}

/** Streams a snapshot, unless the client has it already. */
export async function sendData(
  { request, response, query }: Call<DataQuery>,
  data: DataExport,
): Promise<void> {
  const { runId, createdAt } = data.snapshot;
  const etag = `"${[runId, createdAt, data.format, query.offset, query.limit].join('-')}"`;
  const headers = { ETag: etag, [VERDICT_HEADER]: data.verdict };
  if (request.get('If-None-Match')?.includes(etag)) {
    response.set(headers).status(304).end();
    return;
  }

  const hungUp = new AbortController();
  response.once('close', () => hungUp.abort());
  try {
    await data.withFile(hungUp.signal, path =>
      (data.format === 'json' ? sendJson : sendFile)(
        response.set(headers),
        data,
        path,
      ),
    );
  } catch (error) {
    // A reader who leaves halfway is no fault, and there is nobody left to tell.
    if (!hungUp.signal.aborted) {
      throw error;
    }
  }
}
