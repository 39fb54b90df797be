import { ToggleButton, ToggleButtonGroup } from '@backstage/ui';

/** A joined row of buttons for a toolbar, of which one is always on. */
export function SegmentedControl<T extends string>(props: {
  label: string;
  values: readonly T[];
  chosen: T;
  labelOf: (value: T) => string;
  onChange: (chosen: T) => void;
}): JSX.Element {
  return (
    <ToggleButtonGroup
      aria-label={props.label}
      disallowEmptySelection
      selectedKeys={[props.chosen]}
      onSelectionChange={([chosen]) => props.onChange(chosen as T)}
    >
      {props.values.map(id => (
        <ToggleButton key={id} id={id}>
          {props.labelOf(id)}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
