import type { AuthService } from '@backstage/backend-plugin-api';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import type { EventsService } from '@backstage/plugin-events-node';
import { DISCOVERY_TOPIC } from 'backstage-plugin-data-refresh-common/internal';
import { map } from 'lodash';
import type { Placer } from '../catalog/Placement';
import { clearMark, getMark } from '../platform/database/marks';
import { deleteProjectKeys } from '../platform/keys';
import { DAY, MINUTE } from '../platform/time';
import { ItemPlacer, type OnDeclared } from './ItemPlacer';
import { namesOf, type DiscoveryContext } from './Project';
import { publishEntities } from './publishEntities';
import { countPending, projectsTable } from './records';

/** How long the catalog may take over a project's new entities. */
export const CATALOG_DEADLINE = 15 * MINUTE;

const KEPT_FOR = 30 * DAY;

/** Takes what the projects have listed to the catalog, and recognises it when it comes back. */
export class Discovery {
  constructor(
    private readonly context: DiscoveryContext,
    private readonly services: {
      auth: AuthService;
      catalog: CatalogService;
      events: EventsService;
    },
    private readonly listeners: { onDeclared: OnDeclared },
  ) {}

  /** For one pass over the catalog. */
  createPlacer(): Promise<Placer> {
    return ItemPlacer.create(this.context, this.listeners.onDeclared);
  }

  /**
   * Makes the entities again if they may be outdated, and tells the provider.
   * Resolves to whether the catalog is worth reading before its time.
   */
  async publish(): Promise<boolean> {
    const { db, clock, projects } = this.context;
    const { auth, catalog, events } = this.services;
    if ((await getMark(db, 'entities_outdated')) !== null) {
      // First, so that a listing which comes meanwhile sets it again.
      await clearMark(db, 'entities_outdated');
      const credentials = await auth.getOwnServiceCredentials();
      if (await publishEntities(this.context, catalog, { credentials })) {
        await events.publish({ topic: DISCOVERY_TOPIC, eventPayload: {} });
        return true;
      }
    }
    const recent = await projectsTable.read(
      projectsTable
        .where(db, { name: namesOf(projects) })
        .where('published_at', '>', clock() - CATALOG_DEADLINE),
      'name',
    );
    return (await countPending(db, map(recent, 'name'))).size > 0;
  }

  /** Deletes the listings and keys of projects that left the config long ago. */
  async prune(): Promise<void> {
    const { db, clock, projects } = this.context;
    const names: string[] = await projectsTable
      .where(db)
      .whereNotIn('name', namesOf(projects))
      .whereRaw('coalesce(listed_at, 0) < ?', [clock() - KEPT_FOR])
      .pluck('name');
    if (names.length > 0) {
      await deleteProjectKeys(db, names);
      await projectsTable.where(db, { name: names }).delete();
    }
  }
}
