/**
 * Data Refresh for the legacy frontend system. The new one is served by
 * `backstage-plugin-data-refresh/alpha`.
 *
 * @packageDocumentation
 */

export { dataRefreshApiRef } from './api';
export { isDataRefreshAvailable } from './isDataRefreshAvailable';
export {
  DataRefreshBanner,
  DataRefreshPage,
  EntityDataRefreshCard,
  EntityDataRefreshContent,
  HomePageDataRefreshCard,
  dataRefreshPlugin,
} from './plugin';
export { dataRefreshTranslationRef } from './translation';
