import { chown, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Database } from '../../rig/Database';
import { waitFor } from '../../rig/waitFor';
import { exec } from './processes';

export interface Account {
  uid: number;
  gid: number;
}

/** Administers the throw-away server that a database is on. */
export class DatabaseServer {
  static async of(database: Database): Promise<DatabaseServer> {
    const [{ data, programs }] = await database.query<Record<string, string>>(
      `select current_setting('data_directory') as data, setting as programs
       from pg_config where name = 'BINDIR'`,
    );
    const { uid, gid } = await stat(data);
    return new DatabaseServer(database, data, programs, { uid, gid });
  }

  private constructor(
    private readonly database: Database,
    private readonly data: string,
    private readonly programs: string,
    /** The server runs as this. */
    readonly account: Account,
  ) {}

  /** Keeps the tables and temporary files of another, unused database in `folder`. */
  async move({ name }: Database, folder: string): Promise<void> {
    await chown(folder, this.account.uid, this.account.gid);
    await this.database.query(`create tablespace ${name} location '${folder}'`);
    await this.database.query(`alter database ${name} set tablespace ${name}`);
  }

  /** `immediate` is a crash, from which it has to recover. */
  async restart(
    mode: 'fast' | 'immediate',
    down: () => Promise<void>,
  ): Promise<void> {
    await this.control('stop', `--mode=${mode}`);
    // Recovery fails if it needs room while the disk is full.
    await down().finally(() =>
      waitFor('PostgreSQL to start', () =>
        this.control('start', '--log=../log').then(
          () => true,
          () => false,
        ),
      ),
    );
  }

  private async control(...args: string[]): Promise<void> {
    await exec(join(this.programs, 'pg_ctl'), [...args, '--wait'], {
      ...this.account,
      cwd: this.data,
      env: { ...process.env, LC_ALL: 'C', PGDATA: this.data },
    });
  }
}
