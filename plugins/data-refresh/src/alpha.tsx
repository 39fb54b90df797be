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
import { dataRefreshTranslationRef } from './translation';

const api = ApiBlueprint.make({
  params: define => define(dataRefreshApiFactory),
});

const page = PageBlueprint.make({
  params: {
    path: '/data-refresh',
    title: dataRefreshTranslationRef('title'),
    routeRef: rootRouteRef,
    loader: () => import('./components/Page').then(m => <m.Page />),
  },
});

const entityTab = EntityContentBlueprint.make({
  params: {
    path: '/data-refresh',
    title: dataRefreshTranslationRef('title'),
    filter: isDataRefreshAvailable,
    loader: () => import('./components/EntityTab').then(m => <m.EntityTab />),
  },
});

const entityCard = EntityCardBlueprint.make({
  params: {
    filter: isDataRefreshAvailable,
    loader: () => import('./components/EntityCard').then(m => <m.EntityCard />),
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
