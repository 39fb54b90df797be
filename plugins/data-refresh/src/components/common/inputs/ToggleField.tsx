import { FieldLabel, ToggleButton, ToggleButtonGroup } from '@backstage/ui';
import { useId } from 'react';
import styles from './ToggleField.module.css';

/** A labelled row of toggle buttons. One is on, or any number if `multiple` is set. */
export function ToggleField<T extends string>(props: {
  label: string;
  options: { id: T; label: string }[];
  chosen: T[];
  multiple?: boolean;
  isDisabled?: boolean;
  onChange: (chosen: T[]) => void;
}): JSX.Element {
  const { options, multiple } = props;
  const labelId = useId();
  return (
    <div>
      <FieldLabel id={labelId} label={props.label} />
      <ToggleButtonGroup
        className={styles.choices}
        aria-labelledby={labelId}
        selectionMode={multiple ? 'multiple' : 'single'}
        disallowEmptySelection={!multiple}
        isDisabled={props.isDisabled}
        selectedKeys={props.chosen}
        onSelectionChange={keys =>
          props.onChange(options.map(({ id }) => id).filter(id => keys.has(id)))
        }
      >
        {options.map(({ id, label }) => (
          <ToggleButton key={id} id={id}>
            {label}
          </ToggleButton>
        ))}
      </ToggleButtonGroup>
    </div>
  );
}
