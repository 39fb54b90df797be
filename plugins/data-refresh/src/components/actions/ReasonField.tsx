import { TextField } from '@backstage/ui';
import { Field } from '../common/inputs/Field';

const MAX_REASON = 500;

/** Asks why a person does something that others will see. */
export function ReasonField(props: {
  label: string;
  description: string;
  problem: string | false;
  value: string;
  onChange: (reason: string) => void;
}): JSX.Element {
  const { problem, ...input } = props;
  return (
    <Field problem={problem}>
      <TextField
        {...input}
        maxLength={MAX_REASON}
        isInvalid={Boolean(problem)}
      />
    </Field>
  );
}
