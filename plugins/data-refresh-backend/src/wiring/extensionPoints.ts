import type { BackendPluginRegistrationPoints } from '@backstage/backend-plugin-api';
import {
  dataRefreshSourcesExtensionPoint,
  dataRefreshStorageExtensionPoint,
  type BlobStore,
} from 'backstage-plugin-data-refresh-node';
import type { SourceType } from '../query/sources/readSources';

/** The method of an extension point that adds a type to `types`. */
export function adderTo<T extends { type: string }>(
  types: Map<string, T>,
): (added: T) => void {
  return added => {
    if (types.has(added.type)) {
      throw new Error(`The type "${added.type}" is added twice`);
    }
    types.set(added.type, added);
  };
}

/** Opens the extension point for sources, and gives the types that modules add. */
export function collectSourceTypes(
  env: BackendPluginRegistrationPoints,
): Map<string, SourceType> {
  const types = new Map<string, SourceType>();
  const add = adderTo(types);
  env.registerExtensionPoint(dataRefreshSourcesExtensionPoint, {
    addQuerySourceType: add,
    addWatchedToolType: add,
  });
  return types;
}

/** Opens the extension point for storage. The result gives the store that a module has set. */
export function collectBlobStore(
  env: BackendPluginRegistrationPoints,
): () => BlobStore | undefined {
  let blobStore: BlobStore | undefined;
  env.registerExtensionPoint(dataRefreshStorageExtensionPoint, {
    setBlobStore(store) {
      if (blobStore) {
        throw new Error(
          `Snapshots cannot go to both ${blobStore.location} and ${store.location}`,
        );
      }
      blobStore = store;
    },
  });
  return () => blobStore;
}
