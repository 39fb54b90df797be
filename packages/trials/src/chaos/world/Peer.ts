import { randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import express from 'express';
import { listen } from '../../rig/listen';
import type { Message } from '../Evidence';
import { Outage } from './Outage';

/** The far end of a webhook channel. */
export class Peer implements AsyncDisposable {
  static async start(): Promise<Peer> {
    const peer = new Peer();
    peer.url = `http://127.0.0.1:${await listen(peer.server)}/${peer.path}`;
    return peer;
  }

  url = '';
  /** As in many a service's URL, the path is a secret too. */
  readonly path = randomBytes(16).toString('hex');
  readonly secret = randomBytes(24).toString('base64');
  /** Those it took, in order, with repeats. */
  readonly messages: Message[] = [];
  readonly outage = new Outage();
  private readonly server = createServer(this.routes());

  async [Symbol.asyncDispose](): Promise<void> {
    this.server.closeAllConnections();
    await this.server[Symbol.asyncDispose]();
  }

  private routes(): express.Express {
    return express().post(
      `/${this.path}`,
      express.json(),
      (request, response) => {
        if (this.outage.refuses()) {
          if (this.outage.refused % 2) {
            // A reply that quotes a secret must not be kept.
            response.status(503).send(`Cannot serve ${this.url}`);
          } else {
            request.socket.destroy();
          }
          return;
        }
        const { type, timestamp, data } = request.body;
        // The summary of a project's first import is of no incident.
        if (type === 'data_refresh.notice') {
          response.sendStatus(204);
          return;
        }
        this.messages.push({
          id: data.id,
          type: type.replace('data_refresh.', ''),
          incident: data.key,
          dashboard: data.dashboard?.entityRef,
          writtenAt: Date.parse(timestamp),
          text: JSON.stringify(data),
        });
        response.sendStatus(204);
      },
    );
  }
}
