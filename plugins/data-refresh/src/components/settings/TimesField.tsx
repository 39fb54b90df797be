import { Button, ButtonIcon, FieldLabel, Flex, TextField } from '@backstage/ui';
import { RiAddLine, RiCloseLine } from '@remixicon/react';
import { useId, useState } from 'react';
import { useTranslate } from '../../translation';
import { Toolbar } from '../common/layout/Toolbar';
import styles from './Settings.module.css';

/** One or more times of day. */
export function TimesField(props: {
  times: string[];
  isDisabled: boolean;
  onChange: (times: string[]) => void;
}): JSX.Element {
  const { times, isDisabled, onChange } = props;
  const t = useTranslate();
  const labelId = useId();
  const [added, setAdded] = useState<number>();
  return (
    <div role="group" aria-labelledby={labelId}>
      <FieldLabel id={labelId} label={t('settings.schedule.times')} />
      <Toolbar>
        {times.map((time, index) => {
          const number = String(index + 1);
          return (
            <Flex key={index} gap="0">
              <TextField
                className={styles.time}
                aria-label={t('settings.schedule.time', { number })}
                placeholder="18:30"
                // eslint-disable-next-line jsx-a11y/no-autofocus -- only the field that was just asked for
                autoFocus={index === added}
                isDisabled={isDisabled}
                value={time}
                onChange={typed =>
                  onChange(times.map((old, at) => (at === index ? typed : old)))
                }
              />
              {times.length > 1 && !isDisabled && (
                <ButtonIcon
                  variant="tertiary"
                  icon={<RiCloseLine />}
                  aria-label={t('settings.schedule.removeTime', { number })}
                  onPress={() =>
                    onChange(times.filter((_, at) => at !== index))
                  }
                />
              )}
            </Flex>
          );
        })}
        {!isDisabled && (
          <Button
            variant="tertiary"
            iconStart={<RiAddLine />}
            onPress={() => {
              setAdded(times.length);
              onChange([...times, '']);
            }}
          >
            {t('settings.schedule.addTime')}
          </Button>
        )}
      </Toolbar>
    </div>
  );
}
