import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Database } from '../../rig/Database';
import { Portal } from '../../rig/Portal';
import { Relay } from './Relay';

const REFRESH = `update catalog.refresh_state set next_update_at = now() where entity_ref like 'location:%'`;

/**
 * Backstage's catalog with the plugin's entity provider, in a process of its
 * own. It reads one file, and the replicas reach it through a relay.
 */
export class Catalog implements AsyncDisposable {
  static async create(): Promise<Catalog> {
    const catalog: Catalog = new Catalog(
      await mkdtemp(join(tmpdir(), 'data-refresh-catalog-')),
      await Database.create('source'),
      await Relay.start(() => catalog.portal?.url),
    );
    return catalog;
  }

  portal?: Portal;
  private readonly file: string;

  private constructor(
    private readonly folder: string,
    private readonly database: Database,
    readonly relay: Relay,
  ) {
    this.file = join(folder, 'dashboards.yaml');
  }

  get location(): string {
    return `file:${this.file}`;
  }

  /** Writes its file, and has it read at once. */
  async declare(entities: object[]): Promise<void> {
    const documents = entities.map(entity => JSON.stringify(entity));
    await writeFile(this.file, documents.join('\n---\n'));
    if (this.portal) {
      await this.database.query(REFRESH);
    }
  }

  /** `pluginUrl` leads to the replicas. */
  async start(pluginUrl: string): Promise<void> {
    const target = `${pluginUrl}/api/data-refresh`;
    this.portal = await Portal.start({
      database: this.database,
      entry: require.resolve('./backend'),
      env: { CHAOS_CATALOG: '1' },
      config: {
        permission: { enabled: false },
        discovery: { endpoints: [{ target, plugins: ['data-refresh'] }] },
        catalog: {
          rules: [{ allow: ['Resource', 'Location'] }],
          locations: [{ type: 'file', target: this.file }],
        },
      },
    });
  }

  /** Has the provider read now. No event reaches it here, and its half minute is in real time. */
  async prompt(): Promise<void> {
    const { url, token } = this.portal!;
    await fetch(
      `${url}/api/catalog/.backstage/scheduler/v1/tasks/data-refresh:refresh/trigger`,
      { method: 'POST', headers: { authorization: `Bearer ${token}` } },
    ).catch(() => {}); // It has been killed.
  }

  async killAndRelaunch(): Promise<void> {
    await this.portal!.end('SIGKILL');
    await this.portal!.launch();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.portal?.[Symbol.asyncDispose]();
    await this.relay[Symbol.asyncDispose]();
    await this.database[Symbol.asyncDispose]();
    await rm(this.folder, { recursive: true });
  }
}
