import { randomBytes } from 'node:crypto';
import { Client, Pool, type QueryResultRow } from 'pg';

const SERVERS = { plugin: 'TRIAL_DATABASE_URL', source: 'TRIAL_SOURCE_URL' };

async function administer(url: string, sql: string): Promise<void> {
  const client = new Client(url);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** A new, empty database on one of the two servers that the start script provides. */
export class Database implements AsyncDisposable {
  static async create(server: keyof typeof SERVERS): Promise<Database> {
    const serverUrl = process.env[SERVERS[server]];
    if (!serverUrl) {
      throw new Error(
        'Start this with `yarn bench`, `yarn chaos` or `yarn limits`.',
      );
    }
    const name = `trial_${randomBytes(6).toString('hex')}`;
    await administer(serverUrl, `create database ${name}`);
    return new Database(serverUrl, name);
  }

  readonly url: string;
  private readonly pool: Pool;

  private constructor(
    private readonly serverUrl: string,
    readonly name: string,
  ) {
    this.url = new URL(name, serverUrl).href;
    this.pool = new Pool({ connectionString: this.url, max: 2 });
    // An idle connection dies with its server, and the next query makes another.
    this.pool.on('error', () => {});
  }

  async query<Row extends QueryResultRow>(
    sql: string,
    values?: unknown[],
  ): Promise<Row[]> {
    return (await this.pool.query<Row>(sql, values)).rows;
  }

  /** The one number that a query selects. */
  async number(sql: string, values?: unknown[]): Promise<number> {
    const [row] = await this.query(sql, values);
    return Number(Object.values(row)[0]);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.pool.end();
    await administer(this.serverUrl, `drop database ${this.name} with (force)`);
  }
}
