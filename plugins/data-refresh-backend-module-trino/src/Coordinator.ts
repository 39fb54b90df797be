import { Agent } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  SourceError,
  type RemoteDriverContext,
} from 'backstage-plugin-data-refresh-node/driver';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { BasicAuth, Trino } from 'trino-client';
import { explainRequestError } from './explain';
import { parsePage, type Page } from './Page';
import type { TrinoSettings } from './settings';

const STATEMENTS = '/v1/statement';
/** Trino answers within seconds, also while it has no rows to send. */
const SILENCE_MS = 60_000;
/** Less than the time that a cancelled run's process is given. */
const CANCEL_MS = 1500;
const WAITS_MS = [100, 200, 400, 800, 1600, 3200];
const TRANSIENT = /^(HTTP_(429|50[234])|ECONNRESET|EPIPE)$/;

interface Request {
  method: 'POST' | 'GET' | 'DELETE';
  url: string;
  data?: string;
  headers?: Record<string, string>;
}

interface RequestError {
  code?: string;
  response?: { status: number; headers: Record<string, string> };
}

/** The client's HTTP layer, which takes the options of axios. */
interface Transport {
  request(options: Request & Record<string, unknown>): Promise<string>;
}

/** Sends a certificate authority through the tunnel, which its base class keeps for the proxy. */
class Tunnel extends HttpsProxyAgent<string> {
  constructor(
    proxy: string,
    private readonly ca?: string,
  ) {
    super(proxy);
  }

  connect(
    ...[request, options]: Parameters<HttpsProxyAgent<string>['connect']>
  ): ReturnType<HttpsProxyAgent<string>['connect']> {
    const secured = { ...options, ca: this.ca };
    return super.connect(request, secured);
  }
}

/** One run's requests to a Trino coordinator. Every failure is a `SourceError`. */
export class Coordinator {
  private readonly transport: Transport;
  private readonly agent?: Agent;
  private readonly deadline: number;
  private readonly timeUp: AbortSignal;
  private readonly closing = new AbortController();
  private readonly signal: AbortSignal;

  constructor(
    { url, username, password, token, catalog, schema, ca }: TrinoSettings,
    { entityRef = '', timezone, timeoutMs, signal }: RemoteDriverContext,
  ) {
    const tag = entityRef.replace(/[^\w:/.-]/gu, encodeURIComponent);
    const trino = Trino.create({
      server: url,
      source: 'data-refresh',
      catalog,
      schema,
      auth: password ? new BasicAuth(username!, password) : undefined,
      // The client leaves out the empty ones.
      extraHeaders: {
        Authorization: token ? `Bearer ${token}` : '',
        'X-Trino-User': username ?? '',
        'X-Trino-Time-Zone': timezone,
        'X-Trino-Client-Info': tag,
        'X-Trino-Client-Tags': tag,
        // Without it, times are rounded to milliseconds.
        'X-Trino-Client-Capabilities': 'PARAMETRIC_DATETIME',
      },
    });
    // Its `query` rounds 64-bit integers, and cannot retry a page or be interrupted.
    // eslint-disable-next-line dot-notation
    this.transport = trino['client'];

    if (new URL(url).protocol === 'https:') {
      // By itself axios would show a proxy the whole request, with its password.
      const proxy = getProxyForUrl(url);
      this.agent = proxy
        ? new Tunnel(proxy, ca)
        : new Agent({ ca, keepAlive: true });
    }
    this.deadline = Date.now() + timeoutMs;
    this.timeUp = AbortSignal.timeout(Math.max(0, Math.ceil(timeoutMs)));
    this.signal = AbortSignal.any([signal, this.timeUp, this.closing.signal]);
  }

  /** Trino runs nothing until the next page is asked for, so this can be repeated. */
  submit(sql: string): Promise<Page> {
    const left = Math.max(1, Math.ceil(this.deadline - Date.now()));
    return this.getPage({
      method: 'POST',
      url: STATEMENTS,
      data: sql,
      headers: {
        'Content-Type': 'text/plain; charset=utf-8',
        'X-Trino-Session': `query_max_run_time=${left}ms`,
      },
    });
  }

  follow(nextUri: string): Promise<Page> {
    return this.getPage({ method: 'GET', url: pathOf(nextUri) });
  }

  /** Ends the requests in flight, and stops the statement that has a next page. */
  async close(nextUri?: string): Promise<void> {
    this.closing.abort();
    if (nextUri) {
      await this.send(
        { method: 'DELETE', url: pathOf(nextUri) },
        AbortSignal.timeout(CANCEL_MS),
        // Trino also drops a query whose time is up, or whose client has gone.
      ).catch(() => {});
    }
    this.agent?.destroy();
  }

  private async getPage(request: Request): Promise<Page> {
    try {
      return parsePage(await this.sendWithRetries(request));
    } catch (error) {
      throw this.timeUp.aborted
        ? new SourceError('connection_timeout', 'The time is up')
        : error;
    }
  }

  private async sendWithRetries(request: Request): Promise<string> {
    const { signal } = this;
    for (let tries = 0; ; tries++) {
      try {
        return await this.send(request, signal);
      } catch (error) {
        const { code: cause = 'UNKNOWN', response } = error as RequestError;
        const { status = 200, headers } = response ?? {};
        // A reply that breaks off has the status with which it began.
        const broken = response ? 'ECONNRESET' : cause;
        const code = status === 200 ? broken : `HTTP_${status}`;
        if (tries === WAITS_MS.length || !TRANSIENT.test(code)) {
          throw explainRequestError(code);
        }
        const askedMs = Number(headers?.['retry-after']) * 1000;
        const waitMs = Math.min(askedMs || WAITS_MS[tries], SILENCE_MS);
        await sleep(waitMs, undefined, { signal });
      }
    }
  }

  private send(request: Request, signal: AbortSignal): Promise<string> {
    return this.transport.request({
      ...request,
      ...(this.agent && { httpsAgent: this.agent, proxy: false }),
      signal,
      responseType: 'text',
      maxRedirects: 0,
      timeout: SILENCE_MS,
      transitional: { clarifyTimeoutError: true },
    });
  }
}

/** Credentials go only to the configured address, whatever host a reply names. */
function pathOf(nextUri: string): string {
  return STATEMENTS + nextUri.split(STATEMENTS).at(-1);
}
