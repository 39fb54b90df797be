import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/**
 * A request that a {@link MockServer} has received.
 *
 * @public
 */
export interface MockRequest {
  method: string;
  /** As it was sent, still percent-encoded. */
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: string;
}

/**
 * What a {@link MockServer} answers.
 *
 * @public
 */
export interface MockReply {
  status?: number;
  headers?: Record<string, string>;
  json?: unknown;
  text?: string;
  /** Never answers, or never ends the body. */
  hang?: 'headers' | 'body';
}

/**
 * An HTTP server on loopback that records requests, and whose next replies can
 * be scripted.
 *
 * @public
 */
export class MockServer {
  url = '';
  readonly requests: MockRequest[] = [];
  /** While set, it is the reply to every request. */
  outage?: MockReply;
  private readonly scripted: (MockReply | undefined)[] = [];

  private readonly server = createServer(async (req, res) => {
    const [path, query] = req.url!.split('?');
    const request = {
      method: req.method!,
      path,
      query: new URLSearchParams(query),
      headers: req.headers,
      body: await text(req),
    };
    this.requests.push(request);
    const reply = this.outage ?? this.scripted.shift() ?? this.answer(request);
    if (reply.hang === 'headers') {
      return;
    }
    res.writeHead(reply.status ?? 200, {
      'content-type': reply.text ? 'text/html' : 'application/json',
      ...reply.headers,
    });
    res.write(reply.text ?? JSON.stringify(reply.json) ?? '');
    if (!reply.hang) {
      res.end();
    }
  });

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  /** Sets the next replies. `undefined` lets a request through. */
  script(...replies: (MockReply | undefined)[]): void {
    this.scripted.push(...replies);
  }

  async close(): Promise<void> {
    const closed = new Promise(resolve => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }

  protected answer(_request: MockRequest): MockReply {
    return { status: 404 };
  }
}
