import { fork, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, open, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { JsonObject } from '@backstage/types';
import { merge } from 'lodash';
import type { Catalog } from './Catalog';
import type { Database } from './Database';
import { findFreePort } from './listen';
import { userUnder } from './users';

/** The schema of the database in which the plugin keeps its tables. */
export const SCHEMA = '"data-refresh"';

export interface PortalOptions {
  database: Database;
  /** Without one, the portal runs Backstage's own catalog, with the plugin's entity provider. */
  catalog?: Catalog;
  /** Laid over the config that every trial has. */
  config: JsonObject;
  /** Added to the environment of the process. */
  env?: Record<string, string>;
  /** A module that the process loads first. */
  preload?: string;
  /** The module that starts the backend, if not the usual one. */
  entry?: string;
}

/** One real backend process. Any number may share a database. */
export class Portal implements AsyncDisposable {
  static async start(options: PortalOptions): Promise<Portal> {
    const directory = await mkdtemp(join(tmpdir(), 'data-refresh-trial-'));
    const portal = new Portal(directory, await findFreePort(), options);
    try {
      await portal.configure();
      await portal.launch();
      return portal;
    } catch (error) {
      await portal[Symbol.asyncDispose]();
      throw error;
    }
  }

  readonly url: string;
  /** A service's, which may do anything. */
  readonly token = randomBytes(24).toString('hex');
  private process?: ChildProcess;

  private constructor(
    private readonly directory: string,
    private readonly port: number,
    private readonly options: PortalOptions,
  ) {
    this.url = `http://127.0.0.1:${port}`;
  }

  get pid(): number {
    return this.process!.pid!;
  }

  get running(): boolean {
    return this.process?.exitCode === null && !this.process.signalCode;
  }

  /** Starts the process, for the first time or after it has ended. */
  async launch(): Promise<void> {
    const { catalog, env, preload } = this.options;
    await using log = await open(join(this.directory, 'log'), 'a');
    const child = fork(
      this.options.entry ?? require.resolve('./backend'),
      ['--config', join(this.directory, 'config.json')],
      {
        env: {
          ...process.env,
          ...env,
          ...(!catalog && { TRIAL_REAL_CATALOG: '1' }),
          NODE_ENV: 'production',
        },
        execArgv: [...process.execArgv, ...(preload ? ['-r', preload] : [])],
        stdio: ['ignore', log.fd, log.fd, 'ipc'],
      },
    );
    this.process = child;
    const started = await new Promise<boolean>(resolve => {
      child.on('message', message => message === 'started' && resolve(true));
      child.on('exit', () => resolve(false));
    });
    if (!started) {
      throw new Error(`The backend did not start.\n${await this.log()}`);
    }
  }

  /** Signals the process, and waits until it has ended. */
  async end(signal: 'SIGTERM' | 'SIGKILL'): Promise<void> {
    const child = this.process;
    if (child?.kill(signal)) {
      await once(child, 'exit');
    }
  }

  log(): Promise<string> {
    return readFile(join(this.directory, 'log'), 'utf8');
  }

  /** The token of a user, who is in `OWN_GROUPS`. */
  async signIn(user: string = userUnder('allow-all')): Promise<string> {
    const response = await fetch(
      `${this.url}/api/auth/trial/refresh?user=${user}`,
    );
    return (await response.json()).backstageIdentity.token;
  }

  /** Calls the plugin's API as a service, and fails unless it succeeds. */
  async call<Reply>(method: 'GET' | 'POST', path: string): Promise<Reply> {
    const response = await fetch(`${this.url}/api/data-refresh${path}`, {
      method,
      headers: { authorization: `Bearer ${this.token}` },
    });
    if (!response.ok) {
      throw new Error(`${path}: ${response.status} ${await response.text()}`);
    }
    return response.json();
  }

  /** Posts one of dbt's files to the project `shop`. */
  postArtifact(
    body: BodyInit,
    headers: Record<string, string> = {},
  ): Promise<Response> {
    return fetch(`${this.url}/api/data-refresh/projects/shop/artifacts`, {
      method: 'POST',
      headers: { authorization: `Bearer ${this.token}`, ...headers },
      body,
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.end('SIGKILL');
    await rm(this.directory, { recursive: true, force: true, maxRetries: 3 });
  }

  private async configure(): Promise<void> {
    const { database, catalog, config } = this.options;
    const { url, token, port, directory } = this;
    const defaults = {
      app: { baseUrl: url },
      backend: {
        baseUrl: url,
        listen: { host: '127.0.0.1', port },
        workingDirectory: directory,
        logger: { level: 'warn' },
        database: {
          client: 'pg',
          connection: database.url,
          pluginDivisionMode: 'schema',
          ensureExists: false,
          ensureSchemaExists: true,
        },
        auth: {
          externalAccess: [
            { type: 'static', options: { subject: 'trial', token } },
          ],
        },
      },
      discovery: catalog && {
        endpoints: [{ target: catalog.url, plugins: ['catalog'] }],
      },
      auth: { providers: { trial: {} } },
      events: { useEventBus: 'never' },
      permission: { enabled: true },
    };
    await writeFile(
      join(directory, 'config.json'),
      JSON.stringify(merge(defaults, config)),
    );
  }
}
