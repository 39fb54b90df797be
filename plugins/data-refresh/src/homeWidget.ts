import { HomeWidget } from './screens';

/**
 * The home widget as both frontend systems declare it. The home plugin takes
 * its title as plain text, outside the translation API.
 */
export const homeWidget = {
  name: 'HomePageDataRefreshCard',
  title: 'Data Refresh',
  description: 'The dashboards that need attention',
  layout: { width: { minColumns: 4 }, height: { defaultRows: 6 } },
  components: async (): Promise<{ Content: typeof HomeWidget }> => ({
    Content: HomeWidget,
  }),
};
