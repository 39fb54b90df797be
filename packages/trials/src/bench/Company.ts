import type { Entity } from '@backstage/catalog-model';
import type { JsonObject } from '@backstage/types';
import { merge } from 'lodash';
import { Catalog } from '../rig/Catalog';
import { Database } from '../rig/Database';
import { fillCatalog } from '../rig/fillCatalog';
import { Portal, SCHEMA } from '../rig/Portal';
import { waitFor } from '../rig/waitFor';

const TASKS = `${SCHEMA}.backstage_backend_tasks__tasks`;

/** Makes the next read find that a status has changed, as in a busy portal. */
export async function changeStatus(
  database: Database,
  index: number,
): Promise<void> {
  await database.query(
    `update ${SCHEMA}.status set stamp = txid_current() where dashboard_id = $1`,
    [1 + index],
  );
}

/** Some dashboards on the source `warehouse` or its `copy`, and the database that a portal keeps them in. */
export class Company implements AsyncDisposable {
  static async found(
    source: Database,
    entities: Entity[],
    { realCatalog = false } = {},
  ): Promise<Company> {
    return new Company(
      await Database.create('plugin'),
      realCatalog ? undefined : await Catalog.start(entities),
      source,
      entities,
    );
  }

  readonly size: number;

  private constructor(
    readonly database: Database,
    private readonly catalog: Catalog | undefined,
    private readonly source: Database,
    private readonly entities: Entity[],
  ) {
    this.size = entities.length;
  }

  /** Starts a portal, and waits until it knows every dashboard. */
  async startPortal(
    settings: JsonObject = {},
    { preload }: { preload?: string } = {},
  ): Promise<Portal> {
    const { database, catalog, source } = this;
    const warehouse = {
      type: 'postgres',
      url: source.url,
      allowedLocations: ['url:**'],
    };
    const copy = { ...warehouse };
    const dataRefresh = merge({ sources: { warehouse, copy } }, settings);
    const portal = await Portal.start({
      database,
      catalog,
      config: { dataRefresh },
      preload,
    });
    if (
      !catalog &&
      !(await database.number('select count(*) from catalog.final_entities'))
    ) {
      await fillCatalog(database, this.entities);
      await this.waitForSync();
      await this.resumeSync();
    }
    await this.waitForAll(
      'to be reviewed',
      'status where coalesce(review_at, 1e15) > first_seen_at',
    );
    const [invalid] = await database.query(
      `select problems from ${SCHEMA}.dashboards where problems <> '[]' limit 1`,
    );
    if (invalid) {
      throw new Error(`A dashboard is invalid: ${invalid.problems}`);
    }
    // Reading the catalog and retention would fall into some measurements and not others.
    await this.waitForSync();
    await database.query(
      `update ${TASKS} set next_run_start_at = now() + interval '1 hour'`,
    );
    return portal;
  }

  /** Has the plugin read the catalog now, and from then on as often as it does by default. */
  async resumeSync(): Promise<void> {
    await this.database.query(
      `update ${TASKS} set next_run_start_at = now() where id = 'catalog-sync'`,
    );
  }

  private async waitForSync(): Promise<void> {
    await waitFor('the catalog to be read', () =>
      this.database.number(
        `select count(*) from ${TASKS}
         where id = 'catalog-sync' and last_run_ended_at is not null and current_run_ticket is null`,
      ),
    );
  }

  /** Waits until a table, or part of one, has a row for each dashboard. */
  async waitForAll(what: string, rows: string): Promise<void> {
    await waitFor(
      `${this.size} dashboards ${what}`,
      async () =>
        (await this.database.number(
          `select count(*) from ${SCHEMA}.${rows}`,
        )) >= this.size,
      { seconds: 600, everyMs: 500 },
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.catalog?.[Symbol.asyncDispose]();
    await this.database[Symbol.asyncDispose]();
  }
}
