import { text } from 'node:stream/consumers';
import {
  createMockDirectory,
  mockServices,
  startTestBackend,
} from '@backstage/backend-test-utils';
import { dataRefreshStorageExtensionPoint } from 'backstage-plugin-data-refresh-node';
import { refusal, S3Mock } from './__testUtils__/S3Mock';
import { TestBucket } from './__testUtils__/TestBucket';
import { dataRefreshModuleS3 } from './module';

describe('the s3 module', () => {
  const folder = createMockDirectory({ content: { file: 'content' } });
  const file = { path: folder.resolve('file'), bytes: 7 };
  const { signal } = new AbortController();
  let server: S3Mock;
  let bucket: TestBucket;
  beforeEach(async () => {
    server = await new S3Mock().start();
    bucket = await TestBucket.create(server.url);
  });
  afterEach(() => server.close());

  it('sets a store only if it is configured', async () => {
    const setBlobStore = jest.fn();
    for (const data of [{}, bucket.config({ prefix: '/a//b/' })]) {
      const backend = await startTestBackend({
        extensionPoints: [[dataRefreshStorageExtensionPoint, { setBlobStore }]],
        features: [
          dataRefreshModuleS3,
          mockServices.rootConfig.factory({ data }),
        ],
      });
      await backend.stop();
    }
    expect(setBlobStore.mock.calls).toMatchObject([
      [{ location: `s3://${bucket.name}/a/b/` }],
    ]);
  });

  it.each([
    [{}, 'MAINKEY'],
    [{ accountId: '111' }, 'OTHERKEY'],
  ])("signs with the AWS integration's keys for %j", async (settings, key) => {
    await (await bucket.store(settings)).put('k', file, signal);
    expect(server.requests.at(-1)!.headers.authorization).toContain(`=${key}/`);
  });

  it('sends the whole file again after a passing failure, and not after a refusal', async () => {
    const store = await bucket.store();
    server.scripted.push(refusal(503, 'SlowDown'));
    await store.put('k', file, signal);
    expect(await text((await store.get('k', signal))!)).toBe('content');

    server.scripted.push(refusal(403, 'AccessDenied'));
    await expect(store.put('k', file, signal)).rejects.toMatchObject({
      name: 'AccessDenied',
    });
  });

  it('tells a missing file from a missing bucket', async () => {
    expect(await (await bucket.store()).get('k', signal)).toBeUndefined();
    const lost = await bucket.store({ bucket: 'gone' });
    await expect(lost.get('k', signal)).rejects.toMatchObject({
      name: 'NoSuchBucket',
    });
  });

  it.each([
    [{ bucket: 's3://a' }, 's3.bucket'],
    [{ prefix: 'a/../b' }, 's3.prefix'],
    [{ secretAccessKey: 'x' }, 'secretAccessKey'],
  ])('names the mistake in %j', async (settings, key) => {
    await expect(bucket.store(settings)).rejects.toThrow(key);
  });
});
