import type { Entity } from '@backstage/catalog-model';
import type { JsonObject } from '@backstage/types';
import type { Entry } from '../../platform/activity';
import type { Scope } from '../../verdict/board/BoardView';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import type { Listed } from '../../verdict/dashboards/findListed';
import type { Need } from './authorize';
import type { Grant } from './roles';

export interface Rights {
  isAdmin(): Promise<boolean>;
  grantsOn(dashboards: DashboardRecord[]): Promise<Grant[]>;
}

/** Whoever made a request, and what they may see and do. */
export interface Caller extends Rights {
  kind: 'user' | 'service';
  /** A user's entity ref, or a service's subject. */
  ref: string;
  /** Set when they came with a key, to the one dashboard that it is for. */
  key?: { entityRef: string };
  /** Whether they may post results to a project. */
  mayPostTo(project: string): Promise<boolean>;
  /** A user's own ref and those of their groups. */
  ownershipRefs: string[];
  /** The refs of the dashboards they may see. */
  visible: Scope;
  /** Confirms one of those, since a change to its entity takes longer to reach the list. */
  stillSees(entityRef: string): Promise<boolean>;
  /** The caller's rights a few seconds ago: good enough to describe a dashboard, but not to act on it. */
  shown: Rights;
  /** Some entities, without those that are missing from the catalog or hidden from them. */
  readEntities(entityRefs: string[]): Promise<Entity[]>;
  /** A dashboard on which the caller may do what is needed. Otherwise rejects. */
  require(entityRef: string, need?: Need): Promise<Listed>;
  /** Adds a line to the activity feed, in the caller's name. Never rejects. */
  record(entry: Entry): Promise<void>;
  /** Does `action`, and tells the auditor who did it and how it went. */
  audited<T>(
    eventId: string,
    meta: JsonObject,
    action: () => Promise<T>,
  ): Promise<T>;
}

export function canSee({ visible }: Caller, entityRef: string): boolean {
  return visible === 'all' || visible.has(entityRef);
}
