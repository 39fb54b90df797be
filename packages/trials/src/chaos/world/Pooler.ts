import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { chown, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from 'pg';
import { findFreePort } from '../../rig/listen';
import { waitFor } from '../../rig/waitFor';
import type { Account } from './DatabaseServer';

const settings = (server: URL, port: number): string => `
[databases]
* = host=${server.hostname} port=${server.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
server_login_retry = 1
; So that a client seldom gets the same connection twice.
server_round_robin = 1
`;

/** PgBouncer in transaction mode, in front of a database. */
export class Pooler implements AsyncDisposable {
  /** It refuses to run as root, so it runs as `account`. */
  static async start(databaseUrl: string, account: Account): Promise<Pooler> {
    const url = new URL(databaseUrl);
    const port = await findFreePort();
    const folder = await mkdtemp(join(tmpdir(), 'data-refresh-pooler-'));
    await chown(folder, account.uid, account.gid);
    await writeFile(join(folder, 'settings'), settings(url, port));
    await writeFile(
      join(folder, 'users'),
      `"${url.username}" "${url.password}"`,
    );
    url.port = `${port}`;

    const pooler = new Pooler(url.href, folder, account);
    pooler.launch();
    await waitFor('PgBouncer', () => {
      const client = new Client(pooler.url);
      return client.connect().then(
        () => client.end().then(() => true),
        () => false,
      );
    });
    return pooler;
  }

  private process?: ChildProcess;

  private constructor(
    readonly url: string,
    private readonly folder: string,
    private readonly account: Account,
  ) {}

  async restart(down: () => Promise<void>): Promise<void> {
    await this.kill();
    await down().finally(() => this.launch());
  }

  async kill(): Promise<void> {
    if (this.process?.kill('SIGKILL')) {
      await once(this.process, 'exit');
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.kill();
    await rm(this.folder, { recursive: true });
  }

  private launch(): void {
    this.process = spawn(
      process.env.TRIAL_PGBOUNCER!,
      ['--quiet', 'settings'],
      {
        ...this.account,
        cwd: this.folder,
        stdio: ['ignore', 'ignore', 'inherit'],
      },
    );
  }
}
