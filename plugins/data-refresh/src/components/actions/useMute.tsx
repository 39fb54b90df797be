import { Button } from '@backstage/ui';
import { RiNotificationLine, RiNotificationOffLine } from '@remixicon/react';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { useState, type ReactNode } from 'react';
import { useTranslate } from '../../translation';
import { MuteDialog } from './MuteDialog';
import { useAction } from './useAction';

/** Mute or Unmute. The dialog is apart, so that it outlives a button that polling moves. */
export function useMute(dashboard: Dashboard): {
  button: ReactNode;
  dialog: ReactNode;
} {
  const { entityRef, title, mute, can } = dashboard;
  const t = useTranslate();
  const { isPending, perform } = useAction(t('mute.unmuteFailed'));
  const [isAsking, setAsking] = useState(false);
  return {
    button: can.run && (
      <Button
        variant="secondary"
        iconStart={mute ? <RiNotificationLine /> : <RiNotificationOffLine />}
        isPending={isPending}
        onPress={() =>
          mute ? perform(api => api.unmute(entityRef)) : setAsking(true)
        }
      >
        {t(mute ? 'mute.unmute' : 'mute.button')}
      </Button>
    ),
    dialog: isAsking && (
      <MuteDialog
        question={t('mute.question', { title })}
        onMute={(api, body) => api.mute(entityRef, body)}
        onClose={() => setAsking(false)}
      />
    ),
  };
}
