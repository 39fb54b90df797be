import { useState, type ReactNode } from 'react';
import { DAY, HOUR, lengthParts } from '../../format/time';
import { useTranslate } from '../../translation';
import { TimeField } from '../common/inputs/TimeField';
import { ToggleField } from '../common/inputs/ToggleField';

const PRESETS = [HOUR, 4 * HOUR, DAY, 7 * DAY];
const CHOSEN = 'chosen';

/** Asks how long something lasts from `from`. `problem` is shown while the answer is not valid. */
export function useLength(
  from: number,
  longest: number,
  problem: string | false,
): { until: number; isValid: boolean; fields: ReactNode } {
  const t = useTranslate();
  const [length, setLength] = useState(String(HOUR));
  const [chosen, setChosen] = useState(NaN);
  const until = length === CHOSEN ? chosen : from + Number(length);
  const isValid = until > from && until <= from + longest;
  const fields = (
    <>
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
          setChosen(NaN);
        }}
      />
      {length === CHOSEN && (
        <TimeField
          label={t('mute.until')}
          problem={!isValid && problem}
          onChange={setChosen}
        />
      )}
    </>
  );
  return { until, isValid, fields };
}
