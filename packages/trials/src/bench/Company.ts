import type { Entity } from '@backstage/catalog-model';
import type { JsonObject } from '@backstage/types';
import { Catalog } from '../rig/Catalog';
import { Database } from '../rig/Database';
import { Portal, SCHEMA } from '../rig/Portal';
import { waitFor } from '../rig/waitFor';

/** Some dashboards on the source `warehouse`, and the database that a portal keeps them in. */
export class Company implements AsyncDisposable {
  static async found(source: Database, entities: Entity[]): Promise<Company> {
    return new Company(
      await Database.create('plugin'),
      await Catalog.start(entities),
      source,
      entities.length,
    );
  }

  private constructor(
    readonly database: Database,
    private readonly catalog: Catalog,
    private readonly source: Database,
    readonly size: number,
  ) {}

  /** Starts a portal, and waits until it knows every dashboard. */
  async startPortal(
    settings: JsonObject = {},
    {
      conditional = false,
      preload,
    }: { conditional?: boolean; preload?: string } = {},
  ): Promise<Portal> {
    const { database, catalog, source } = this;
    const warehouse = {
      type: 'postgres',
      url: source.url,
      allowedLocations: ['url:**'],
    };
    const dataRefresh = { sources: { warehouse }, ...settings };
    const portal = await Portal.start({
      database,
      catalog,
      config: { dataRefresh, trial: { conditional } },
      preload,
    });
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
    await waitFor('the catalog to be read', () =>
      database.number(
        `select count(*) from ${SCHEMA}.backstage_backend_tasks__tasks
         where id = 'catalog-sync' and last_run_ended_at is not null`,
      ),
    );
    await database.query(
      `update ${SCHEMA}.backstage_backend_tasks__tasks
       set next_run_start_at = now() + interval '1 hour'`,
    );
    return portal;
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
    await this.catalog[Symbol.asyncDispose]();
    await this.database[Symbol.asyncDispose]();
  }
}
