import { Select, Switch, TextField } from '@backstage/ui';
import {
  WEEKDAYS,
  type Problem,
} from 'backstage-plugin-data-refresh-common/internal';
import { useMemo } from 'react';
import { formatWeekday } from '../../format/schedule';
import { useTranslate } from '../../translation';
import { ToggleField } from '../common/inputs/ToggleField';
import { Field } from '../common/inputs/Field';
import { Note } from '../common/layout/Note';
import type { ScheduleDraft, ScheduleKind } from './scheduleDraft';
import styles from './Settings.module.css';
import { TimesField } from './TimesField';
import { isZoneFound, zoneOptions } from './zones';

interface Props {
  draft: ScheduleDraft;
  problems: Problem[];
  isDisabled: boolean;
  onChange: (change: Partial<ScheduleDraft>) => void;
}

function ZoneField({ draft, isDisabled, onChange }: Props): JSX.Element {
  const { timezone } = draft;
  const t = useTranslate();
  const options = useMemo(() => zoneOptions(timezone), [timezone]);
  return (
    <Select
      className={styles.short}
      label={t('settings.schedule.zone')}
      options={options}
      search={{ filter: isZoneFound }}
      isDisabled={isDisabled}
      value={timezone}
      onChange={zone => onChange({ timezone: String(zone) })}
    />
  );
}

function KindFields(props: Props): JSX.Element | null {
  const { draft, problems, isDisabled, onChange } = props;
  const t = useTranslate();
  const problemOf = (field: keyof ScheduleDraft): string | undefined =>
    problems.find(({ path }) => path.startsWith(field))?.message;

  if (draft.kind === 'upstream') {
    return null;
  }
  if (draft.kind === 'interval' || draft.kind === 'cron') {
    const field = draft.kind === 'cron' ? 'cron' : 'every';
    return (
      <Field problem={problemOf(field)}>
        <TextField
          className={styles.short}
          label={t(`settings.schedule.${field}`)}
          description={t(`settings.schedule.${field}Hint`)}
          isDisabled={isDisabled}
          isInvalid={Boolean(problemOf(field))}
          value={draft[field]}
          onChange={text => onChange({ [field]: text })}
        />
      </Field>
    );
  }

  return (
    <>
      {draft.kind === 'weekly' && (
        <Field problem={problemOf('days') && t('settings.schedule.noDays')}>
          <ToggleField
            label={t('settings.schedule.days')}
            options={WEEKDAYS.map(id => ({
              id,
              label: formatWeekday(id, t),
            }))}
            chosen={draft.days}
            multiple
            isDisabled={isDisabled}
            onChange={days => onChange({ days })}
          />
        </Field>
      )}
      <Field problem={problemOf('times')}>
        <TimesField
          times={draft.times}
          isDisabled={isDisabled}
          onChange={times => onChange({ times })}
        />
      </Field>
    </>
  );
}

/** The controls of a schedule. `kinds` are the forms on offer. */
export function ScheduleFields(
  props: Props & { kinds: ScheduleKind[]; switchLabel: string },
): JSX.Element {
  const { draft, isDisabled, onChange } = props;
  const { kind, except } = draft;
  const t = useTranslate();
  const hasClock = kind !== 'upstream';
  return (
    <>
      <Switch
        label={props.switchLabel}
        isDisabled={isDisabled}
        isSelected={draft.enabled}
        onChange={enabled => onChange({ enabled })}
      />
      {draft.enabled && (
        <>
          <ToggleField
            label={t('settings.schedule.repeat')}
            options={props.kinds.map(id => ({
              id,
              label: t(`settings.schedule.kind.${id}`),
            }))}
            chosen={[kind]}
            isDisabled={isDisabled}
            onChange={([chosen]) => onChange({ kind: chosen })}
          />
          <KindFields {...props} />
          {hasClock && (kind !== 'interval' || except) && (
            <ZoneField {...props} />
          )}
          {hasClock && except && (
            <Note>
              {t('settings.schedule.except', { dates: except.join(', ') })}
            </Note>
          )}
        </>
      )}
    </>
  );
}
