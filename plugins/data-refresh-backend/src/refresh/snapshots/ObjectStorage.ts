import { createHash, randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { addAbortSignal } from 'node:stream';
import type { LoggerService } from '@backstage/backend-plugin-api';
import { isError, ServiceUnavailableError } from '@backstage/errors';
import type { BlobStore } from 'backstage-plugin-data-refresh-node';
import { SECOND } from '../../platform/time';
import type { LocalFile } from './Snapshot';

/** A transfer is given this long, and then must have kept to the rate below. */
const FIRST_ALLOWANCE = 30 * SECOND;
const SLOWEST_BYTES_PER_MS = 500;

/** Its message is for anyone who may read the data, so it names no bucket or host. */
export class StorageError extends ServiceUnavailableError {
  readonly name = 'ServiceUnavailableError';
}

/** Why the store failed, for the log and for admins. */
export function causeOf(error: unknown): string {
  return isError(error) && error.name === 'AbortError'
    ? 'It did not answer in time'
    : String(error);
}

function limitFor(bytes: number, signal?: AbortSignal): AbortSignal {
  const limit = new AbortController();
  setTimeout(
    () => limit.abort(),
    FIRST_ALLOWANCE + bytes / SLOWEST_BYTES_PER_MS,
  ).unref();
  return signal ? AbortSignal.any([limit.signal, signal]) : limit.signal;
}

/** A module's blob store, with time limits, and with each file read back. */
export class ObjectStorage {
  constructor(
    private readonly store: BlobStore,
    private readonly logger: LoggerService,
  ) {}

  get location(): string {
    return this.store.location;
  }

  async write(
    key: string,
    file: LocalFile,
    hash: string,
    signal: AbortSignal,
  ): Promise<void> {
    try {
      await this.putAndVerify(key, file, hash, signal);
    } catch (error) {
      signal.throwIfAborted();
      throw this.explain('written', error);
    }
  }

  /** Whether the stored object has this hash. False also if it cannot be read. */
  async holds(
    key: string,
    { bytes }: LocalFile,
    hash: string,
    signal: AbortSignal,
  ): Promise<boolean> {
    return (await this.hashOf(key, bytes, signal).catch(() => {})) === hash;
  }

  async *read(key: string, bytes: number): AsyncGenerator<Buffer> {
    try {
      const content = await this.open(key, bytes);
      if (content) {
        yield* content;
        return;
      }
    } catch (error) {
      throw this.explain('read', error);
    }
    throw new StorageError(
      'The snapshot is missing from object storage. Check that dataRefresh.storage is as it was, or run the refresh again.',
    );
  }

  delete(key: string): Promise<void> {
    return this.store.delete(key, limitFor(0));
  }

  /** Rejects with the store's own error. */
  async has(key: string): Promise<boolean> {
    const content = await this.store.get(key, limitFor(0));
    content?.on('error', () => {}).destroy();
    return content !== undefined;
  }

  /** Writes, reads and deletes a small file. Rejects with the store's own error. */
  async test(directory: string): Promise<void> {
    const key = `test-${randomUUID()}`;
    const file = { path: join(directory, key), bytes: key.length };
    await writeFile(file.path, key);
    await this.putAndVerify(
      key,
      file,
      createHash('sha256').update(key).digest('hex'),
    );
    await this.delete(key);
  }

  private async putAndVerify(
    key: string,
    { path, bytes }: LocalFile,
    hash: string,
    signal?: AbortSignal,
  ): Promise<void> {
    await this.store.put(key, { path, bytes }, limitFor(bytes, signal));
    if ((await this.hashOf(key, bytes, signal)) !== hash) {
      throw new Error('The stored copy differs from the file that was sent');
    }
  }

  private async hashOf(
    key: string,
    bytes: number,
    signal?: AbortSignal,
  ): Promise<string> {
    const hash = createHash('sha256');
    for await (const data of (await this.open(key, bytes, signal)) ?? []) {
      hash.update(data);
    }
    return hash.digest('hex');
  }

  private async open(
    key: string,
    bytes: number,
    signal?: AbortSignal,
  ): Promise<AsyncIterable<Buffer> | undefined> {
    const limit = limitFor(bytes, signal);
    const content = await this.store.get(key, limit);
    return content && addAbortSignal(limit, content);
  }

  private explain(verb: 'read' | 'written', error: unknown): StorageError {
    this.logger.error(
      `${this.location} could not be ${verb}: ${causeOf(error)}`,
    );
    return new StorageError(
      `The object storage for snapshots could not be ${verb}. An admin can find the cause with data-refresh doctor.`,
    );
  }
}
