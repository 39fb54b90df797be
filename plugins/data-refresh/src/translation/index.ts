import {
  createTranslationRef,
  useTranslationRef,
  type TranslationFunction,
} from '@backstage/frontend-plugin-api';
import { actionsMessages } from './actions';
import { checksMessages } from './checks';
import { commonMessages } from './common';
import { dashboardMessages } from './dashboard';
import { overviewMessages } from './overview';
import { runsMessages } from './runs';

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
    ...checksMessages,
    ...commonMessages,
    ...dashboardMessages,
    ...overviewMessages,
    ...runsMessages,
  },
});

export type Translate = TranslationFunction<typeof dataRefreshTranslationRef.T>;

export function useTranslate(): Translate {
  return useTranslationRef(dataRefreshTranslationRef).t;
}
