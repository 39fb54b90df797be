import { Tooltip, TooltipTrigger } from '@backstage/ui';
import { RiNotificationFill, RiNotificationLine } from '@remixicon/react';
import type { DataRefreshApi } from 'backstage-plugin-data-refresh-common';
import { useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { ActionButton } from './ActionButton';

/** Anyone who sees a dashboard can follow it. */
export function FollowButton({
  entityRef,
}: {
  entityRef: string;
}): JSX.Element | null {
  const t = useTranslate();
  const { answer, isPrevious, retry } = useLoaded(
    ['following', entityRef],
    api => api.getFollowing(entityRef),
  );
  if (!answer || isPrevious) {
    return null;
  }
  const { following } = answer.value;

  async function toggle(api: DataRefreshApi): Promise<void> {
    await (following ? api.unfollow(entityRef) : api.follow(entityRef));
    retry();
  }

  return (
    <TooltipTrigger>
      <ActionButton
        variant="tertiary"
        iconStart={following ? <RiNotificationFill /> : <RiNotificationLine />}
        action={toggle}
        failureTitle={t('follow.failed')}
      >
        {t(following ? 'follow.stop' : 'follow.start')}
      </ActionButton>
      <Tooltip>{t('follow.hint')}</Tooltip>
    </TooltipTrigger>
  );
}
