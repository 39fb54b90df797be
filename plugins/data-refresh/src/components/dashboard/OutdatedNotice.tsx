import { Alert } from '@backstage/ui';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';

/** Says that the served data is not what the query would now return. */
export function OutdatedNotice(props: {
  dashboard: Dashboard;
}): JSX.Element | null {
  const t = useTranslate();
  return props.dashboard.served?.outdated ? (
    <Alert status="warning" icon title={t('snapshot.outdated')} />
  ) : null;
}
