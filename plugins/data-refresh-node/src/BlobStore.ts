import type { Readable } from 'node:stream';

/**
 * Keeps the files of snapshots outside the database, which remembers their
 * keys. Every method must stop when its `signal` aborts. Errors are logged and
 * shown by `doctor`, so they must not quote a secret.
 *
 * @public
 */
export interface BlobStore {
  /** Where the files go, such as `s3://acme-portal/data-refresh/`. */
  location: string;
  /** Stores a local file whole or not at all, in place of any that has the key. */
  put(
    key: string,
    file: { path: string; bytes: number },
    signal: AbortSignal,
  ): Promise<void>;
  /** Undefined if no file has the key. */
  get(key: string, signal: AbortSignal): Promise<Readable | undefined>;
  /** Succeeds also if no file has the key. */
  delete(key: string, signal: AbortSignal): Promise<void>;
}
