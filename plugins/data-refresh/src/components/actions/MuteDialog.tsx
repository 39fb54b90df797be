import { Text } from '@backstage/ui';
import type {
  DataRefreshApi,
  MuteBody,
} from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { DAY } from '../../format/time';
import { useNow } from '../../live/clock';
import { useTranslate } from '../../translation';
import { ConfirmDialog } from './ConfirmDialog';
import { ReasonField } from './ReasonField';
import { useLength } from './useLength';

const LONGEST = 90 * DAY;

/** Asks until when, and why. */
export function MuteDialog(props: {
  question: string;
  onMute: (api: DataRefreshApi, mute: MuteBody) => Promise<unknown>;
  onClose: () => void;
}): JSX.Element {
  const t = useTranslate();
  const now = useNow();
  const [reason, setReason] = useState('');
  const [wasTried, setTried] = useState(false);

  const { until, isValid, fields } = useLength(
    now,
    LONGEST,
    wasTried && t('mute.needsTime'),
  );
  const hasReason = reason.trim() !== '';

  return (
    <ConfirmDialog
      question={props.question}
      confirmLabel={t('mute.button')}
      failureTitle={t('mute.failed')}
      validate={() => {
        setTried(true);
        return isValid && hasReason;
      }}
      onConfirm={api =>
        props.onMute(api, { until: new Date(until).toISOString(), reason })
      }
      onClose={props.onClose}
    >
      <Text as="p">{t('mute.explanation')}</Text>
      {fields}
      <ReasonField
        label={t('mute.reason')}
        description={t('mute.reasonHint')}
        problem={wasTried && !hasReason && t('mute.needsReason')}
        value={reason}
        onChange={setReason}
      />
    </ConfirmDialog>
  );
}
