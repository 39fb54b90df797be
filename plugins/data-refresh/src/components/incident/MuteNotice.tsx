import { Alert } from '@backstage/ui';
import { RiNotificationOffLine } from '@remixicon/react';
import type { Mute } from 'backstage-plugin-data-refresh-common';
import { formatToMinute } from '../../format/time';
import { useTranslate } from '../../translation';
import { EntityName } from '../common/values/EntityName';

export function MuteNotice({ mute }: { mute: Mute }): JSX.Element {
  const t = useTranslate();
  return (
    <Alert
      status="info"
      icon={<RiNotificationOffLine aria-hidden />}
      title={t('mute.notice', { time: formatToMinute(mute.until) })}
      description={t('mute.by', {
        user: <EntityName entityRef={mute.by} />,
        reason: mute.reason,
      })}
    />
  );
}
