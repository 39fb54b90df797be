import { mockApis } from '@backstage/test-utils';
import { dataRefreshTranslationRef, type Translate } from '../translation';

/** The plugin's own English. */
export const { t } = mockApis
  .translation()
  .getTranslation(dataRefreshTranslationRef) as { t: Translate };
