import { once } from 'node:events';
import {
  createServer,
  type IncomingHttpHeaders,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface PeerRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Answer {
  status: number;
  headers?: Record<string, string>;
  /** By default it echoes the request, secrets and all. */
  body?: string;
  /** The body never ends. */
  endless?: boolean;
}

export type Reply = Answer | 'silence';

/** A service on loopback that takes JSON. */
export class HttpPeer<TBody> {
  /** Every attempt. */
  readonly requests: PeerRequest[] = [];
  /** The bodies that it accepted. */
  readonly received: TBody[] = [];
  private readonly script: Reply[] = [];
  private readonly server = createServer(async (request, response) => {
    const { url: path = '', headers } = request;
    this.serve({ path, headers, body: await text(request) }, response);
  });

  static async start<TBody>(
    path: string,
    answer: (request: PeerRequest) => Answer,
  ): Promise<HttpPeer<TBody>> {
    const peer = new HttpPeer<TBody>(answer);
    await once(peer.server.listen(0, '127.0.0.1'), 'listening');
    const { port } = peer.server.address() as AddressInfo;
    peer.url = `http://127.0.0.1:${port}${path}`;
    return peer;
  }

  url = '';

  private constructor(
    private readonly answer: (request: PeerRequest) => Answer,
  ) {}

  /** The next requests get these replies, and are not accepted. */
  replyNext(...replies: Reply[]): void {
    this.script.push(...replies);
  }

  async close(): Promise<void> {
    const closed = new Promise(resolve => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }

  private serve(request: PeerRequest, response: ServerResponse): void {
    this.requests.push(request);
    const scripted = this.script.shift();
    const reply = scripted ?? this.answer(request);
    if (reply === 'silence') {
      return;
    }
    if (!scripted && reply.status < 300) {
      this.received.push(JSON.parse(request.body));
    }
    response.writeHead(reply.status, reply.headers);
    response.write(reply.body ?? `${request.path} ${request.body}`);
    if (!reply.endless) {
      response.end();
    }
  }
}
