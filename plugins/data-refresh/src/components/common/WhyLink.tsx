import { Link } from '@backstage/ui';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import type { LinkTo } from '../../view/useView';

/** Opens the reason for a dashboard's verdict. */
export function WhyLink(props: {
  dashboard: Dashboard;
  linkTo: LinkTo;
}): JSX.Element {
  const { entityRef, title } = props.dashboard;
  const t = useTranslate();
  return (
    <Link
      href={props.linkTo({ open: 'reason', of: entityRef })}
      variant="body-small"
      color="secondary"
      aria-label={t('actions.whyLabel', { title })}
    >
      {t('actions.why')}
    </Link>
  );
}
