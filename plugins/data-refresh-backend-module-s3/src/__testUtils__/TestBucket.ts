import { randomUUID } from 'node:crypto';
import {
  CreateBucketCommand,
  DeleteObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { mockServices } from '@backstage/backend-test-utils';
import { S3BlobStore } from '../S3BlobStore';

// With the keys below, this keeps the client from asking any other server for credentials.
process.env.AWS_EC2_METADATA_DISABLED = 'true';
const KEYS = { accessKeyId: 'MAINKEY', secretAccessKey: 'secret' };

/** A new bucket on a test server, seen from outside the store. */
export class TestBucket {
  static async create(endpoint: string) {
    const bucket = new TestBucket(endpoint);
    await bucket.client.send(new CreateBucketCommand({ Bucket: bucket.name }));
    return bucket;
  }

  readonly name = randomUUID();
  private readonly client: S3Client;

  private constructor(private readonly endpoint: string) {
    this.client = new S3Client({
      endpoint,
      credentials: { ...KEYS },
      region: 'us-east-1',
      forcePathStyle: true,
    });
  }

  config(settings = {}) {
    const s3 = { bucket: this.name, endpoint: this.endpoint, ...settings };
    const other = { ...KEYS, accountId: '111', accessKeyId: 'OTHERKEY' };
    return {
      aws: { mainAccount: KEYS, accounts: [other] },
      dataRefresh: { storage: { s3 } },
    };
  }

  async store(settings = {}) {
    const config = mockServices.rootConfig({ data: this.config(settings) });
    return (await S3BlobStore.fromConfig(config))!;
  }

  async keys() {
    const { Contents = [] } = await this.client.send(
      new ListObjectsV2Command({ Bucket: this.name }),
    );
    return Contents.map(({ Key }) => Key!).sort();
  }

  async write(Key: string, Body: string) {
    await this.client.send(
      new PutObjectCommand({ Bucket: this.name, Key, Body }),
    );
  }

  async delete(Key: string) {
    await this.client.send(new DeleteObjectCommand({ Bucket: this.name, Key }));
  }
}
