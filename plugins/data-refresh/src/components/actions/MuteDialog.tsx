import { DatePicker, Text } from '@backstage/ui';
import type {
  DataRefreshApi,
  MuteBody,
} from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { DAY, HOUR, lengthParts } from '../../format/time';
import { useNow } from '../../live/clock';
import { useTranslate } from '../../translation';
import { ToggleField } from '../common/inputs/ToggleField';
import { Field } from '../common/inputs/Field';
import { ConfirmDialog } from './ConfirmDialog';
import { ReasonField } from './ReasonField';

const PRESETS = [HOUR, 4 * HOUR, DAY, 7 * DAY];
const CHOSEN = 'chosen';
const LONGEST = 90 * DAY;

/** Asks until when, and why. */
export function MuteDialog(props: {
  question: string;
  onMute: (api: DataRefreshApi, mute: MuteBody) => Promise<unknown>;
  onClose: () => void;
}): JSX.Element {
  const t = useTranslate();
  const now = useNow();
  const [length, setLength] = useState(String(HOUR));
  const [chosen, setChosen] = useState<Date>();
  const [reason, setReason] = useState('');
  const [wasTried, setTried] = useState(false);

  const until = length === CHOSEN ? Number(chosen) : now + Number(length);
  const hasTime = until > now && until <= now + LONGEST;
  const hasReason = reason.trim() !== '';
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();

  return (
    <ConfirmDialog
      question={props.question}
      confirmLabel={t('mute.button')}
      failureTitle={t('mute.failed')}
      validate={() => {
        setTried(true);
        return hasTime && hasReason;
      }}
      onConfirm={api =>
        props.onMute(api, { until: new Date(until).toISOString(), reason })
      }
      onClose={props.onClose}
    >
      <Text as="p">{t('mute.explanation')}</Text>
      <ToggleField
        label={t('mute.length')}
        options={[
          ...PRESETS.map(millis => ({
            id: String(millis),
            label: lengthParts(millis, 'long', t)[0],
          })),
          { id: CHOSEN, label: t('mute.chosen') },
        ]}
        chosen={[length]}
        onChange={([id]) => {
          setLength(id);
          setChosen(undefined);
        }}
      />
      {length === CHOSEN && (
        <Field problem={wasTried && !hasTime && t('mute.needsTime')}>
          <DatePicker
            label={t('mute.until')}
            secondaryLabel={timeZone}
            granularity="minute"
            isInvalid={wasTried && !hasTime}
            onChange={value => setChosen(value?.toDate(timeZone))}
          />
        </Field>
      )}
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
