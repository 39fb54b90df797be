import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

type Reply = [status: number, body?: Buffer | string];

export const refusal = (status: number, code: string): Reply => [
  status,
  `<Error><Code>${code}</Code><Message>It is refused</Message></Error>`,
];

/** The few requests of S3 that the store and its tests send, with buckets in the path. */
export class S3Mock {
  url = '';
  readonly requests: IncomingMessage[] = [];
  /** Replies to send before the true ones. */
  readonly scripted: Reply[] = [];
  private readonly buckets = new Map<string, Map<string, Buffer>>();

  private readonly server = createServer(async (request, response) => {
    this.requests.push(request);
    const sent = await buffer(request).catch(() => undefined);
    if (sent) {
      const [status, body] =
        this.scripted.shift() ?? this.answer(request, sent);
      response.writeHead(status).end(body);
    }
  });

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private answer({ method, url }: IncomingMessage, sent: Buffer): Reply {
    const [, name, ...path] = url!.split('?')[0].split('/');
    const key = decodeURIComponent(path.join('/'));
    if (method === 'PUT' && !key) {
      this.buckets.set(name, new Map());
    }
    const bucket = this.buckets.get(name);
    if (!bucket) {
      return refusal(404, 'NoSuchBucket');
    }
    if (!key) {
      const listed = [...bucket.keys()].map(
        each => `<Contents><Key>${each}</Key></Contents>`,
      );
      return [200, `<ListBucketResult>${listed.join('')}</ListBucketResult>`];
    }
    if (method === 'GET') {
      return bucket.has(key)
        ? [200, bucket.get(key)]
        : refusal(404, 'NoSuchKey');
    }
    if (method === 'PUT') {
      bucket.set(key, sent);
      return [200];
    }
    bucket.delete(key);
    return [204];
  }
}
