import { stringifyEntityRef } from '@backstage/catalog-model';
import { mockCredentials } from '@backstage/backend-test-utils';
import { saveListing } from '../discovery/saveListing';

/** A table whose results are posted. */
export const item = (name, fields = {}) => ({
  id: `model.${name}`,
  name,
  type: 'table',
  refresh: { kind: 'reported' },
  ...fields,
});

/** Stores a listing for a project, as its tool or a manifest would. */
export function list(portal, project, items, { complete = true } = {}) {
  return saveListing(
    { db: portal.db, clock: () => portal.now },
    { name: project, owner: 'group:default/unset' },
    { items, complete },
  );
}

/** Does what the entity provider and the catalog do, to the portal's mock catalog. */
export async function provide(portal, replica) {
  const { projects } = await replica.api
    .with(mockCredentials.service.header())
    .ok('get', '/discovered');
  for (const key of [...portal.entities.keys()]) {
    if (key.startsWith('provided ')) {
      portal.entities.delete(key);
    }
  }
  const written = new Set(
    [...portal.entities.values()].map(stringifyEntityRef),
  );
  for (const entity of projects.flatMap(each => each.entities)) {
    const { owner, dependsOn } = entity.spec;
    const ref = stringifyEntityRef(entity);
    if (!written.has(ref)) {
      portal.entities.set(`provided ${ref}`, {
        ...entity,
        relations: [
          { type: 'ownedBy', targetRef: owner },
          ...dependsOn.map(targetRef => ({ type: 'dependsOn', targetRef })),
        ],
      });
    }
  }
}
