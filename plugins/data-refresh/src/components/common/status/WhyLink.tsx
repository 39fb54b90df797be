import { Link } from '@backstage/ui';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../../translation';
import type { LinkTo } from '../../../view/useView';
import { pageOf } from '../../../view/view';

/** Opens the reason for a dashboard's verdict. */
export function WhyLink(props: {
  dashboard: Dashboard;
  linkTo: LinkTo;
}): JSX.Element {
  const { entityRef, title, verdict } = props.dashboard;
  const t = useTranslate();
  return (
    <Link
      href={props.linkTo(
        pageOf(
          entityRef,
          verdict === 'upstream_problem' ? 'diagnosis' : 'checks',
        ),
      )}
      variant="body-small"
      color="secondary"
      aria-label={t('actions.whyLabel', { title })}
    >
      {t('actions.why')}
    </Link>
  );
}
