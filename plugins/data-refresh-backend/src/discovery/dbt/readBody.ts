import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { createRequire } from 'node:module';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { createGunzip } from 'node:zlib';
import { assertError, InputError } from '@backstage/errors';
import { trimArtifact } from './reading/trimArtifact';
import { TooLargeError } from './reading/trimJson';

const MB = 2 ** 20;

/** Once decompressed. */
const MAX_ARTIFACT = 512 * MB;

/** A smaller file is trimmed, a piece at a time, sooner than a thread is started. */
const WORTH_A_THREAD = 32 * MB;

function requireWithinLimit(size: number): void {
  if (size > MAX_ARTIFACT) {
    throw new TooLargeError(
      `The body may take ${MAX_ARTIFACT / MB} MB, once decompressed.`,
    );
  }
}

async function* chunksOf(request: IncomingMessage): AsyncGenerator<Buffer> {
  const { 'content-encoding': encoding = 'identity' } = request.headers;
  if (!/^(gzip|identity)$/i.test(encoding)) {
    throw new InputError('Send the file as it is, or compressed with gzip.');
  }
  const body = /gzip/i.test(encoding)
    ? createGunzip({ chunkSize: 256 * 1024 })
    : new PassThrough();
  // A pipeline would close the connection on a refusal, before the reply is sent.
  request.on('error', error => body.destroy(error)).pipe(body);
  let size = 0;
  try {
    for await (const chunk of body as AsyncIterable<Buffer>) {
      requireWithinLimit((size += chunk.length));
      yield chunk;
    }
  } finally {
    request.unpipe(body).resume();
  }
}

async function trimInThread(chunks: AsyncIterable<Buffer>): Promise<string> {
  const entry =
    require.resolve('backstage-plugin-data-refresh-backend/dbt-reader');
  const transform = '@backstage/cli/config/nodeTransform.cjs';
  const worker = new Worker(entry, {
    stdin: true,
    // It is TypeScript in a monorepo, and built once installed.
    execArgv: entry.endsWith('.ts')
      ? ['--require', createRequire(entry).resolve(transform)]
      : [],
  });
  try {
    const [[text]] = await Promise.all([
      once(worker, 'message'),
      pipeline(chunks, worker.stdin!),
    ]);
    return text;
  } finally {
    worker.stdin!.destroy();
    await worker.terminate();
  }
}

async function trimBody(request: IncomingMessage): Promise<string> {
  const chunks = chunksOf(request);
  const first: Buffer[] = [];
  let size = 0;
  while (size <= WORTH_A_THREAD) {
    const { done, value } = await chunks.next();
    if (done) {
      break;
    }
    first.push(value);
    size += value.length;
  }
  async function* all(): AsyncGenerator<Buffer> {
    while (first.length > 0) {
      yield first.shift()!;
      await setImmediate();
    }
    yield* chunks;
  }
  try {
    return await (size > WORTH_A_THREAD ? trimInThread : trimArtifact)(all());
  } finally {
    await chunks.return(undefined);
  }
}

/** Reads a posted artifact as it streams in, and keeps only what is used of it. */
export async function readBody(request: IncomingMessage): Promise<unknown> {
  requireWithinLimit(Number(request.headers['content-length']));
  try {
    return JSON.parse((await trimBody(request)).trim());
  } catch (error) {
    assertError(error);
    if (error.name === 'SyntaxError' || String(error.code).startsWith('Z_')) {
      throw new InputError(
        `The body is not whole JSON in UTF-8 (${error.message}). Send the file as dbt wrote it.`,
      );
    }
    throw error;
  }
}
