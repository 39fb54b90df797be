import type { Entity } from '@backstage/catalog-model';
import type { Problem } from 'backstage-plugin-data-refresh-common/internal';
import type { ItemKey } from '../verdict/dashboards/DashboardRecord';

/** The discovered item that an entity stands for. */
export interface PlacedItem {
  project: string;
  itemId: string;
  projectOwner: string;
  /** Its project's budget for scans. Zero while the project's config has a mistake. */
  scansPerDay: number;
  /** What it reads. The catalog's relations lag behind when a claim begins or ends. */
  dependsOn: string[];
  /** The discovered entity, if a written one has claimed its place. */
  claimed?: Entity;
}

/** An entity to declare. */
export interface Placement {
  entity: Entity;
  item?: PlacedItem;
  /** Why its claim is refused. */
  problem?: Problem;
}

/** Tells, in one pass over the catalog, which entities stand for discovered items. */
export interface Placer {
  /** The fields of an entity that it needs. */
  fields: string[];
  /** Undefined if the entity is not to be declared, or only once all claims are known. */
  place(entity: Entity): Placement | undefined;
  /** Whether the pass has met this entity, and may yet declare it. */
  isWaiting(entityRef: string): boolean;
  /** Whether its project has given up the item that a dashboard stands for. */
  isDropped(dashboard: ItemKey): boolean;
  /** Decides the claims, and gives what is left to declare, in the order to store it. */
  settleClaims(options: { keepMissing: boolean }): Promise<Placement[][]>;
  /** The entity that has taken the place of a discovered one. */
  claimantOf(entityRef: string): string | undefined;
  /** Everything has been stored. */
  finish(): Promise<void>;
}
