import { open } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  NoSuchKey,
  PutObjectCommand,
  S3Client,
  type S3ServiceException,
} from '@aws-sdk/client-s3';
import type { RootConfigService } from '@backstage/backend-plugin-api';
import { DefaultAwsCredentialsManager } from '@backstage/integration-aws-node';
import type { BlobStore } from 'backstage-plugin-data-refresh-node';
import { readSettings, type Settings } from './readSettings';

const WAITS_MS = [200, 1000];

/** A broken connection has no status. */
function isTransient(error: unknown): boolean {
  const { httpStatusCode = 500 } =
    (error as S3ServiceException).$metadata ?? {};
  return httpStatusCode >= 500 || httpStatusCode === 429;
}

/** Keeps each file as one object of a bucket. */
export class S3BlobStore implements BlobStore {
  /** Undefined if the config names no bucket. */
  static async fromConfig(
    config: RootConfigService,
  ): Promise<S3BlobStore | undefined> {
    const settings = readSettings(config);
    if (!settings) {
      return undefined;
    }
    const { accountId, endpoint, region, forcePathStyle } = settings;
    const { sdkCredentialProvider } =
      await DefaultAwsCredentialsManager.fromConfig(
        config,
      ).getCredentialProvider({ accountId });
    const client = new S3Client({
      credentials: sdkCredentialProvider,
      endpoint,
      region: region ?? (endpoint && 'us-east-1'),
      forcePathStyle: forcePathStyle ?? endpoint !== undefined,
      // Many other servers refuse Amazon's checksums, and the plugin compares its own.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      // Otherwise it warns on the console of each failed upload, which the plugin logs.
      logger: { debug() {}, info() {}, warn() {}, error() {} },
      requestHandler: { connectionTimeout: 10_000, socketTimeout: 60_000 },
    });
    return new S3BlobStore(client, settings);
  }

  readonly location: string;

  private constructor(
    private readonly client: S3Client,
    private readonly settings: Settings,
  ) {
    this.location = `s3://${settings.bucket}/${settings.prefix}`;
  }

  /** The client repeats its other requests itself, but cannot rewind a stream. */
  async put(
    key: string,
    { path, bytes }: { path: string; bytes: number },
    signal: AbortSignal,
  ): Promise<void> {
    for (let tries = 0; ; tries++) {
      const file = await open(path);
      const body = file.createReadStream();
      try {
        await this.client.send(
          new PutObjectCommand({
            ...this.placeOf(key),
            Body: body,
            ContentLength: bytes,
          }),
          { abortSignal: signal },
        );
        return;
      } catch (error) {
        if (tries === WAITS_MS.length || !isTransient(error)) {
          throw error;
        }
      } finally {
        body.destroy();
      }
      await sleep(WAITS_MS[tries], undefined, { signal });
    }
  }

  async get(key: string, signal: AbortSignal): Promise<Readable | undefined> {
    try {
      const { Body } = await this.client.send(
        new GetObjectCommand(this.placeOf(key)),
        { abortSignal: signal },
      );
      return Body as Readable;
    } catch (error) {
      if (error instanceof NoSuchKey) {
        return undefined;
      }
      throw error;
    }
  }

  async delete(key: string, signal: AbortSignal): Promise<void> {
    try {
      await this.client.send(new DeleteObjectCommand(this.placeOf(key)), {
        abortSignal: signal,
      });
    } catch (error) {
      // Amazon deletes a missing object without complaint, but not every server does.
      if ((error as Error).name !== 'NoSuchKey') {
        throw error;
      }
    }
  }

  private placeOf(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.settings.bucket, Key: this.settings.prefix + key };
  }
}
