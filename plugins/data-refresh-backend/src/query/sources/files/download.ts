import { createWriteStream } from 'node:fs';
import { posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { UrlReaderService } from '@backstage/backend-plugin-api';
import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import bytes from 'bytes';
import type { StagedTable } from './StagedTable';

/** Fetches a URL's file. Returns a failure, since the file may go unused. */
export async function download(
  url: string,
  options: {
    urlReader: UrlReaderService;
    maxDownloadSize: number;
    target: string;
    signal: AbortSignal;
  },
): Promise<StagedTable['download']> {
  const { urlReader, maxDownloadSize, target, signal } = options;
  const name = posix.basename(new URL(url).pathname) || 'The file';

  async function* content(): AsyncIterable<Buffer> {
    let size = 0;
    try {
      const response = await urlReader.readUrl(url, { signal });
      for await (const chunk of response.stream?.() ?? [
        await response.buffer(),
      ]) {
        size += chunk.length;
        if (size > maxDownloadSize) {
          break;
        }
        yield chunk;
      }
    } catch (error) {
      throw explain(error as Error, name);
    }
    if (size > maxDownloadSize) {
      const limit = bytes(maxDownloadSize);
      throw new SourceError('too_large', `${name} is over ${limit}`);
    }
  }

  try {
    await pipeline(content, createWriteStream(target), { signal });
    return { file: { name, path: target } };
  } catch (error) {
    if (signal.aborted || !(error instanceof SourceError)) {
      throw error;
    }
    const { failureClass, message, code } = error;
    return { failure: { class: failureClass, message, code } };
  }
}

/** The reader's own messages hold the URL, and say the status only as text. */
function explain(error: Error, name: string): SourceError {
  if (error.name === 'NotFoundError') {
    return new SourceError('schema_drift', `${name} was not found at its URL`);
  }
  if (
    error.name === 'NotAllowedError' ||
    error.message.includes('backend.reading.allow')
  ) {
    return new SourceError(
      'guard_refused',
      `The URL of ${name} is allowed by neither backend.reading.allow nor an integration`,
    );
  }
  const status = /, ([45]\d\d)\b/.exec(error.message)?.[1];
  const code = status ? `HTTP_${status}` : undefined;
  const refused = status === '401' || status === '403';
  return new SourceError(
    refused ? 'connection_auth' : 'connection_unreachable',
    `${name} could not be fetched`,
    { code },
  );
}
