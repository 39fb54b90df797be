import {
  coreServices,
  createBackendModule,
} from '@backstage/backend-plugin-api';
import { dataRefreshStorageExtensionPoint } from 'backstage-plugin-data-refresh-node';
import { S3BlobStore } from './S3BlobStore';

/**
 * Keeps new snapshots in the bucket of `dataRefresh.storage.s3`, if that is
 * set.
 *
 * @public
 */
export const dataRefreshModuleS3 = createBackendModule({
  pluginId: 'data-refresh',
  moduleId: 's3',
  register(env) {
    env.registerInit({
      deps: {
        config: coreServices.rootConfig,
        storage: dataRefreshStorageExtensionPoint,
      },
      async init({ config, storage }) {
        const store = await S3BlobStore.fromConfig(config);
        if (store) {
          storage.setBlobStore(store);
        }
      },
    });
  },
});
