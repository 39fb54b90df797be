import { Alert, ButtonLink } from '@backstage/ui';
import type { Lapse } from 'backstage-plugin-data-refresh-common';
import { isSafeUrl } from '../../format/links';
import { useTranslate } from '../../translation';

/** Why a plan has stopped this dashboard's refreshes, and where to renew it. */
export function LapseNotice({ lapse }: { lapse: Lapse }): JSX.Element {
  const t = useTranslate();
  return (
    <Alert
      status="warning"
      icon
      title={lapse.reason}
      description={t('page.lapse.explanation')}
      customActions={
        isSafeUrl(lapse.renewUrl) && (
          <ButtonLink
            variant="secondary"
            href={lapse.renewUrl}
            target="_blank"
            rel="noopener noreferrer"
          >
            {t('page.lapse.renew')}
          </ButtonLink>
        )
      }
    />
  );
}
