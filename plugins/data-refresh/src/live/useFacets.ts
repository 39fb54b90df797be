import { useApiHolder } from '@backstage/core-plugin-api';
import {
  entityPresentationApiRef,
  entityPresentationSnapshot,
} from '@backstage/plugin-catalog-react';
import type { Facets } from 'backstage-plugin-data-refresh-common';
import { usePolled } from './usePolled';

const AS_OWNER = { defaultKind: 'group' };

/** The values that filters offer, and the titles of the owners among them. */
export function useFacets(entity?: string): {
  facets?: Facets;
  titleOfOwner(ref: string): string;
} {
  const names = useApiHolder().get(entityPresentationApiRef);
  const { answer } = usePolled(['facets', entity], async api => {
    const found = await api.getFacets({ entity });
    // Fetches the owners' titles, which are then read from its cache.
    await Promise.allSettled(
      found.owners.map(ref => names?.forEntity(ref, AS_OWNER).promise),
    );
    return found;
  });
  return {
    facets: answer?.value,
    titleOfOwner: ref =>
      entityPresentationSnapshot(ref, AS_OWNER, names).primaryTitle,
  };
}
