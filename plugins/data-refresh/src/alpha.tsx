import {
  ApiBlueprint,
  AppRootElementBlueprint,
  PageBlueprint,
  createFrontendPlugin,
} from '@backstage/frontend-plugin-api';
import {
  EntityCardBlueprint,
  EntityContentBlueprint,
} from '@backstage/plugin-catalog-react/alpha';
import { HomePageWidgetBlueprint } from '@backstage/plugin-home-react/alpha';
import { RiLoopRightLine } from '@remixicon/react';
import { dataRefreshApiFactory } from './api';
import { DeferredBanner } from './components/banner/DeferredBanner';
import { homeWidget } from './homeWidget';
import { isDataRefreshAvailable } from './isDataRefreshAvailable';
import { rootRouteRef } from './routes';
import { EntityCard, EntityTab, Page } from './screens';
import { dataRefreshTranslationRef } from './translation';

const api = ApiBlueprint.make({
  params: define => define(dataRefreshApiFactory),
});

const page = PageBlueprint.make({
  params: {
    path: '/data-refresh',
    title: dataRefreshTranslationRef('title'),
    routeRef: rootRouteRef,
    loader: async () => <Page />,
  },
});

const entityTab = EntityContentBlueprint.make({
  params: {
    path: '/data-refresh',
    title: dataRefreshTranslationRef('title'),
    filter: isDataRefreshAvailable,
    loader: async () => <EntityTab />,
  },
});

const entityCard = EntityCardBlueprint.make({
  params: {
    filter: isDataRefreshAvailable,
    loader: async () => <EntityCard />,
  },
});

const widget = HomePageWidgetBlueprint.make({ params: homeWidget });

const banner = AppRootElementBlueprint.make({
  name: 'banner',
  disabled: true,
  params: { element: <DeferredBanner /> },
});

/**
 * The plugin, for the new frontend system.
 *
 * @alpha
 */
export default createFrontendPlugin({
  pluginId: 'data-refresh',
  title: 'Data Refresh',
  icon: <RiLoopRightLine />,
  info: { packageJson: () => import('../package.json') },
  routes: { root: rootRouteRef },
  extensions: [api, page, entityTab, entityCard, widget, banner],
});
