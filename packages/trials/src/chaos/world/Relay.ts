import { connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { listen } from '../../rig/listen';
import { Outage } from './Outage';

/** A TCP proxy that can be cut. */
export class Relay implements AsyncDisposable {
  /**
   * @param target - Gives the URL of the server for each connection, if one is up
   * @param watch - Is given each connection to the server
   */
  static async start(
    target: () => string | undefined,
    watch?: (server: Socket) => void,
  ): Promise<Relay> {
    const relay = new Relay(target, watch);
    relay.port = await listen(relay.proxy);
    return relay;
  }

  port = 0;
  readonly outage = new Outage();
  private readonly sockets = new Set<Socket>();
  private readonly proxy = createServer({ noDelay: true }, socket =>
    this.relay(socket),
  );

  private constructor(
    private readonly target: () => string | undefined,
    private readonly watch?: (server: Socket) => void,
  ) {}

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  cutWhile(time: Promise<unknown>): Promise<void> {
    this.sockets.forEach(socket => socket.destroy());
    return this.outage.during(time);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.sockets.forEach(socket => socket.destroy());
    await this.proxy[Symbol.asyncDispose]();
  }

  private relay(client: Socket): void {
    const target = this.target();
    if (!target || this.outage.refuses()) {
      client.destroy();
      return;
    }
    const { hostname: host, port } = new URL(target);
    const server = connect({ host, port: Number(port), noDelay: true });
    for (const socket of [client, server]) {
      this.sockets.add(socket.on('close', () => this.sockets.delete(socket)));
    }
    this.watch?.(server);
    pipeline(client, server, client, () => {});
  }
}
