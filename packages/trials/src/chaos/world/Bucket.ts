import { randomBytes } from 'node:crypto';
import {
  createServer,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http';
import { buffer } from 'node:stream/consumers';
import { listen } from '../../rig/listen';
import { Outage } from './Outage';

const FLAWS = ['refusal', 'hang-up', 'wrong byte', 'half'] as const;

function damage(content: Buffer, flaw: string | false): Buffer {
  const middle = content.length >> 1;
  if (flaw === 'wrong byte') {
    return Buffer.from(content).fill(~content[middle], middle, middle + 1);
  }
  return flaw === 'half' ? content.subarray(0, middle) : content;
}

/**
 * The three requests of S3 that the store sends. In an outage it refuses them,
 * hangs up, or says that all is well while it stores or serves damaged content.
 */
export class Bucket implements AsyncDisposable {
  static async start(): Promise<Bucket> {
    const bucket = new Bucket();
    bucket.url = `http://127.0.0.1:${await listen(bucket.server)}`;
    return bucket;
  }

  url = '';
  readonly secret = randomBytes(20).toString('hex');
  readonly outage = new Outage();
  private readonly objects = new Map<string, Buffer>();
  private readonly server = createServer((request, response) =>
    this.answer(request, response).catch(() => response.destroy()),
  );

  async [Symbol.asyncDispose](): Promise<void> {
    this.server.closeAllConnections();
    await this.server[Symbol.asyncDispose]();
  }

  private async answer(
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const { outage, objects } = this;
    const sent = await buffer(request);
    const [key] = request.url!.split('?');
    const flaw = outage.refuses() && FLAWS[outage.refused % FLAWS.length];
    const refuse = (status: number, code: string): unknown =>
      response.writeHead(status).end(`<Error><Code>${code}</Code></Error>`);

    if (flaw === 'refusal') {
      refuse(503, 'SlowDown');
    } else if (flaw === 'hang-up') {
      response.destroy();
    } else if (request.method === 'PUT') {
      objects.set(key, damage(sent, flaw));
      response.end();
    } else if (request.method === 'DELETE') {
      objects.delete(key);
      response.writeHead(204).end();
    } else if (objects.has(key)) {
      response.end(damage(objects.get(key)!, flaw));
    } else {
      refuse(404, 'NoSuchKey');
    }
  }
}
