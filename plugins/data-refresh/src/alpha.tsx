import {
  ApiBlueprint,
  createFrontendPlugin,
} from '@backstage/frontend-plugin-api';
import { dataRefreshApiFactory } from './api';

export default createFrontendPlugin({
  pluginId: 'data-refresh',
  extensions: [
    ApiBlueprint.make({ params: define => define(dataRefreshApiFactory) }),
  ],
});
