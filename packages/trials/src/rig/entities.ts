import type { Entity } from '@backstage/catalog-model';
import type { JsonObject } from '@backstage/types';

export const LOCATION = 'url:https://git.example.com/dashboards.yaml';

/** The groups of the user who signs in. They own half of `TEAMS`' dashboards. */
export const OWN_GROUPS = ['group:default/team-0', 'group:default/team-1'];
export const TEAMS = 4;

export function nameOf(index: number): string {
  return `dashboard-${index}`;
}

export function refOf(index: number): string {
  return `resource:default/${nameOf(index)}`;
}

/** A dashboard as the catalog gives it, with its relations worked out. */
export function dashboard(
  index: number,
  refresh: JsonObject,
  upstreams: number[] = [],
): Entity {
  const owner = `group:default/team-${index % TEAMS}`;
  return {
    apiVersion: 'backstage.io/v1alpha1',
    kind: 'Resource',
    metadata: {
      name: nameOf(index),
      namespace: 'default',
      title: `Dashboard ${index}`,
      annotations: { 'backstage.io/managed-by-location': LOCATION },
    },
    spec: { type: 'dashboard', owner, refresh },
    relations: [
      { type: 'ownedBy', targetRef: owner },
      ...upstreams.map(up => ({ type: 'dependsOn', targetRef: refOf(up) })),
    ],
  };
}
