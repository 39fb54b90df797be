import { parseEntityRef, stringifyEntityRef } from '@backstage/catalog-model';
import type {
  CatalogService,
  CatalogServiceRequestOptions,
} from '@backstage/plugin-catalog-node';
import { entityRefSchema } from 'backstage-plugin-data-refresh-common/internal';
import type { DiscoveredItem } from 'backstage-plugin-data-refresh-node';
import { chunk, partition, uniq } from 'lodash';
import { REF_FIELDS } from '../../catalog/catalogQuery';
import type { Project } from '../Project';

/** Few enough for one URL. */
const ADDRESSES_A_REQUEST = 50;

const keyOf = (name: string): string => name.trim().toLowerCase();

/**
 * Makes the function that gives an item's owner: the first whom its tool names
 * and the project's `owners` maps, or else the first whom the catalog has by
 * that name or address, or else the project's `owner`.
 */
export async function findOwners(
  catalog: CatalogService,
  options: CatalogServiceRequestOptions,
  project: Project,
  items: DiscoveredItem[],
): Promise<(item: DiscoveredItem) => string> {
  const mapped = new Map(
    Object.entries(project.owners).map(([name, ref]) => [keyOf(name), ref]),
  );
  const [addresses, names] = partition(
    uniq(items.flatMap(({ owners = [] }) => owners.map(keyOf))).filter(
      name => !mapped.has(name),
    ),
    name => /^[\w.+'-]{1,64}@[\w.-]{1,100}$/.test(name),
  );

  const refSchema = entityRefSchema(parseEntityRef(project.owner).namespace);
  const guesses = names.flatMap(name =>
    [name, `user:${name}`].flatMap(word => {
      const { data: ref } = refSchema.safeParse(word);
      return ref ? { name, ref } : [];
    }),
  );
  const known = new Map<string, string>();
  if (guesses.length > 0) {
    const { items: found } = await catalog.getEntitiesByRefs(
      { entityRefs: guesses.map(({ ref }) => ref), fields: ['kind'] },
      options,
    );
    guesses.forEach(({ name, ref }, index) => {
      if (found[index] && !known.has(name)) {
        known.set(name, ref);
      }
    });
  }
  for (const some of chunk(addresses, ADDRESSES_A_REQUEST)) {
    const query = {
      filter: { kind: ['Group', 'User'], 'spec.profile.email': some },
      fields: [...REF_FIELDS, 'spec.profile.email'],
    };
    for await (const page of catalog.streamEntities(query, options)) {
      for (const entity of page) {
        const address = keyOf(String(Object(entity.spec?.profile).email));
        const ref = stringifyEntityRef(entity);
        // The same one each time, if several share an address.
        known.set(address, [ref, known.get(address) ?? ref].sort()[0]);
      }
    }
  }

  return ({ owners = [] }) =>
    [mapped, known].flatMap(refs =>
      owners.flatMap(name => refs.get(keyOf(name)) ?? []),
    )[0] ?? project.owner;
}
