import { Alert } from '@backstage/ui';
import { RiToolsLine } from '@remixicon/react';
import type { Maintenance } from 'backstage-plugin-data-refresh-common/internal';
import { formatToMinute } from '../../format/time';
import { useTranslate } from '../../translation';

export function MaintenanceNotice(props: {
  maintenance: Maintenance;
}): JSX.Element {
  const { until, reason } = props.maintenance;
  const t = useTranslate();
  return (
    <Alert
      status="info"
      icon={<RiToolsLine aria-hidden />}
      title={t('maintenance.notice', { time: formatToMinute(until) })}
      description={reason}
    />
  );
}
