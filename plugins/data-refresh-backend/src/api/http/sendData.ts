import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { resolve as resolvePath } from 'node:path';
import { pipeline } from 'node:stream/promises';
import {
  VERDICT_HEADER,
  type DataFormat,
  type DataQuery,
  type DatasetRows,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Response } from 'express';
import { sum } from 'lodash';
import { toIso } from '../../platform/time';
import type { RowList } from '../../query/engine/Engine';
import type { ComparisonExport } from '../operations/ComparisonOperations';
import type { DataExport } from '../operations/DataOperations';
import type { Call } from './Route';

export const MEDIA_TYPES: Record<DataFormat, string> = {
  json: 'application/json',
  csv: 'text/csv',
  parquet: 'application/vnd.apache.parquet',
};

/** A piece of JSON text, or a file that holds one. */
type JsonPart = string | { path: string };

/** An object with some small fields, and then some that are streamed. */
function objectOf(
  small: object,
  large: Record<string, JsonPart[]>,
): JsonPart[] {
  return [
    JSON.stringify(small).slice(0, -1),
    ...Object.entries(large).flatMap(([name, parts]) => [
      `,"${name}":`,
      ...parts,
    ]),
    '}',
  ];
}

async function sendJson(response: Response, parts: JsonPart[]): Promise<void> {
  const sizes = await Promise.all(
    parts.map(async part =>
      typeof part === 'string'
        ? Buffer.byteLength(part)
        : (await stat(part.path)).size,
    ),
  );
  response.type(MEDIA_TYPES.json).set('Content-Length', `${sum(sizes)}`);
  await pipeline(async function* body() {
    for (const part of parts) {
      yield* typeof part === 'string' ? [part] : createReadStream(part.path);
    }
  }, response);
}

/** With ranges, which is how DuckDB and its kin read a file by URL. */
function sendFile(
  response: Response,
  path: string,
  name: string,
  format: DataFormat,
): Promise<void> {
  response.attachment(name).type(MEDIA_TYPES[format]);
  return new Promise((resolve, reject) =>
    response.sendFile(resolvePath(path), { dotfiles: 'allow' }, error =>
      error ? reject(error) : resolve(),
    ),
  );
}

/** Gives `send` a signal that aborts when the client hangs up. */
async function whileConnected(
  response: Response,
  send: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const hungUp = new AbortController();
  response.once('close', () => hungUp.abort());
  try {
    await send(hungUp.signal);
  } catch (error) {
    // A reader who leaves halfway is no fault, and there is nobody left to tell.
    if (!hungUp.signal.aborted) {
      throw error;
    }
  }
}

/** Streams a snapshot, unless the client has it already. */
export async function sendData(
  { request, response, query }: Call<DataQuery>,
  data: DataExport,
): Promise<void> {
  const { snapshot, format } = data;
  const { runId, createdAt, dataset } = snapshot;
  const asked = createHash('sha256')
    .update(JSON.stringify({ ...query, run: undefined }))
    .digest('base64url');
  const etag = `"${runId}-${createdAt}-${asked}"`;
  const headers = { ETag: etag, [VERDICT_HEADER]: data.verdict };
  if (request.get('If-None-Match')?.includes(etag)) {
    response.set(headers).status(304).end();
    return;
  }

  await whileConnected(response, signal =>
    data.withFile(signal, ({ path, matches }) => {
      response.set(headers);
      if (format !== 'json') {
        const name = `${data.dashboardName}-${dataset}.${format}`;
        response.set('Last-Modified', new Date(createdAt).toUTCString());
        return sendFile(response, path, name, format);
      }
      const facts: Omit<DatasetRows, 'rows'> = {
        columns: snapshot.columns,
        totalRows: matches ?? snapshot.rows,
        runId: String(runId),
        refreshedAt: toIso(createdAt),
      };
      return sendJson(response, objectOf(facts, { rows: [{ path }] }));
    }),
  );
}

function listOf(list: RowList | undefined): JsonPart[] {
  return list ? objectOf({ total: list.total }, { rows: [list] }) : ['null'];
}

/** Streams what differs between two snapshots. */
export function sendComparison(
  response: Response,
  { fileName, withFiles, ...facts }: ComparisonExport,
): Promise<void> {
  return whileConnected(response, signal =>
    withFiles(signal, result =>
      result.format === 'csv'
        ? sendFile(response, result.path, fileName, 'csv')
        : sendJson(
            response,
            objectOf(
              { ...facts, key: result.key ?? null },
              {
                added: listOf(result.added),
                removed: listOf(result.removed),
                changed: listOf(result.changed),
              },
            ),
          ),
    ),
  );
}
