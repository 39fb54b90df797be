import {
  createComponentExtension,
  createPlugin,
  createRoutableExtension,
} from '@backstage/core-plugin-api';
import { createCardExtension } from '@backstage/plugin-home-react';
import { dataRefreshApiFactory } from './api';
import { DeferredBanner } from './components/banner/DeferredBanner';
import { homeWidget } from './homeWidget';
import { rootRouteRef } from './routes';
import { EntityCard, EntityTab, PageWithHeader } from './screens';

/**
 * The plugin, for the legacy frontend system.
 *
 * @public
 */
export const dataRefreshPlugin = createPlugin({
  id: 'data-refresh',
  apis: [dataRefreshApiFactory],
  routes: { root: rootRouteRef },
});

/**
 * Every dashboard's verdict and runs. The card and the widget link to it.
 *
 * @public
 */
export const DataRefreshPage = dataRefreshPlugin.provide(
  createRoutableExtension({
    name: 'DataRefreshPage',
    mountPoint: rootRouteRef,
    component: async () => PageWithHeader,
  }),
);

/**
 * The page, narrowed to one entity's dashboards, for a tab of that entity.
 *
 * @public
 */
export const EntityDataRefreshContent = dataRefreshPlugin.provide(
  createComponentExtension({
    name: 'EntityDataRefreshContent',
    component: { sync: EntityTab },
  }),
);

/**
 * The verdict and freshness of an entity's dashboards; nothing if it has none.
 *
 * @public
 */
export const EntityDataRefreshCard = dataRefreshPlugin.provide(
  createComponentExtension({
    name: 'EntityDataRefreshCard',
    component: { sync: EntityCard },
  }),
);

/**
 * The attention band and counters, for the home page.
 *
 * @public
 */
export const HomePageDataRefreshCard = dataRefreshPlugin.provide(
  createCardExtension(homeWidget),
);

/**
 * A strip of counters for every page, shown while one of them needs attention.
 *
 * @public
 */
export const DataRefreshBanner: () => JSX.Element | null =
  dataRefreshPlugin.provide(
    createComponentExtension({
      name: 'DataRefreshBanner',
      component: { sync: DeferredBanner },
    }),
  );
