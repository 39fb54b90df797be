import { useApiHolder } from '@backstage/core-plugin-api';
import { catalogApiRef } from '@backstage/plugin-catalog-react';
import { useState } from 'react';
import useDebounce from 'react-use/esm/useDebounce';

const TYPING_PAUSE = 500;

/** The groups and users among `routes` that the catalog does not have. */
export function useUnknownRefs(routes: string[]): string[] {
  const catalog = useApiHolder().get(catalogApiRef);
  const entityRefs = routes.filter(route => /^(group|user):/.test(route));
  const [unknown, setUnknown] = useState<string[]>([]);
  useDebounce(
    async () => {
      if (catalog && entityRefs.length > 0) {
        // This only feeds a warning, so a catalog that is down stops nothing.
        const found = await catalog
          .getEntitiesByRefs({ entityRefs, fields: ['kind'] })
          .catch(() => undefined);
        setUnknown(entityRefs.filter((_, at) => found && !found.items[at]));
      }
    },
    TYPING_PAUSE,
    [catalog, entityRefs.join()],
  );
  return unknown.filter(ref => entityRefs.includes(ref));
}
