import { DatePicker } from '@backstage/ui';
import { Field } from './Field';

/** Asks for a day and a time of day, in the reader's own zone. It gives NaN while incomplete. */
export function TimeField(props: {
  label: string;
  problem: string | false;
  onChange: (time: number) => void;
}): JSX.Element {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return (
    <Field problem={props.problem}>
      <DatePicker
        label={props.label}
        secondaryLabel={timeZone}
        granularity="minute"
        isInvalid={Boolean(props.problem)}
        onChange={value => props.onChange(Number(value?.toDate(timeZone)))}
      />
    </Field>
  );
}
