import { Alert, ButtonLink } from '@backstage/ui';
import type { Lapse } from 'backstage-plugin-data-refresh-common';
import { safeLinks } from '../../format/links';
import { useTranslate } from '../../translation';

/** Why a plan has stopped this dashboard's refreshes, and where to renew it. */
export function LapseNotice({ lapse }: { lapse: Lapse }): JSX.Element {
  const t = useTranslate();
  const [renewal] = safeLinks([{ url: lapse.renewUrl ?? '' }]);
  return (
    <Alert
      status="warning"
      icon
      title={lapse.reason}
      description={t('page.lapse.explanation')}
      customActions={
        renewal && (
          <ButtonLink
            variant="secondary"
            href={renewal.url}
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
