import {
  createTranslationRef,
  useTranslationRef,
  type TranslationFunction,
} from '@backstage/frontend-plugin-api';
import { actionsMessages } from './actions';
import { activityMessages } from './activity';
import { checksMessages } from './checks';
import { commonMessages } from './common';
import { dashboardMessages } from './dashboard';
import { dataMessages } from './data';
import { incidentMessages } from './incident';
import { lineageMessages } from './lineage';
import { maintenanceMessages } from './maintenance';
import { overviewMessages } from './overview';
import { queueMessages } from './queue';
import { reliabilityMessages } from './reliability';
import { runPanelMessages } from './runPanel';
import { runsMessages } from './runs';
import { settingsMessages } from './settings';
import { sourcesMessages } from './sources';
import { timelineMessages } from './timeline';

/**
 * Every text of the plugin. `locale` is the language tag in which numbers,
 * weekdays and cron expressions are worded.
 *
 * @public
 */
export const dataRefreshTranslationRef = createTranslationRef({
  id: 'data-refresh',
  messages: {
    locale: 'en',
    title: 'Data Refresh',
    ...actionsMessages,
    ...activityMessages,
    ...checksMessages,
    ...commonMessages,
    ...dashboardMessages,
    ...dataMessages,
    ...incidentMessages,
    ...lineageMessages,
    ...maintenanceMessages,
    ...overviewMessages,
    ...queueMessages,
    ...reliabilityMessages,
    ...runPanelMessages,
    ...runsMessages,
    ...settingsMessages,
    ...sourcesMessages,
    ...timelineMessages,
  },
});

export type Translate = TranslationFunction<typeof dataRefreshTranslationRef.T>;

export function useTranslate(): Translate {
  return useTranslationRef(dataRefreshTranslationRef).t;
}
