import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Database } from '../../rig/Database';
import { exec } from './processes';

/** Stops and starts the throw-away server that a database is on. */
export class DatabaseServer {
  static async of(database: Database): Promise<DatabaseServer> {
    const [{ data, programs }] = await database.query<Record<string, string>>(
      `select current_setting('data_directory') as data, setting as programs
       from pg_config where name = 'BINDIR'`,
    );
    return new DatabaseServer(data, programs);
  }

  private constructor(
    private readonly data: string,
    private readonly programs: string,
  ) {}

  /** `immediate` is a crash, from which it has to recover. */
  async restart(
    mode: 'fast' | 'immediate',
    down: () => Promise<void>,
  ): Promise<void> {
    await this.control('stop', `--mode=${mode}`);
    await down().finally(() => this.control('start', '--log=../log'));
  }

  private async control(...args: string[]): Promise<void> {
    const { uid, gid } = await stat(this.data);
    await exec(join(this.programs, 'pg_ctl'), [...args, '--wait'], {
      ...(uid !== process.getuid?.() && { uid, gid }),
      cwd: this.data,
      env: { ...process.env, LC_ALL: 'C', PGDATA: this.data },
    });
  }
}
