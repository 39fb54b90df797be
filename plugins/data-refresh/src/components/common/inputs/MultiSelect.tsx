import { Select } from '@backstage/ui';
import styles from './MultiSelect.module.css';

/** A filter that takes any number of values. */
export function MultiSelect<T extends string>(props: {
  label: string;
  values?: readonly T[];
  chosen: T[];
  labelOf: (value: T) => string;
  onChange: (chosen: T[]) => void;
}): JSX.Element {
  const { label, values = [], chosen, labelOf, onChange } = props;
  // A value from the URL stays on offer, so that it can be unticked.
  const offered = [...new Set([...values, ...chosen])];
  return (
    <Select
      className={styles.select}
      selectionMode="multiple"
      aria-label={label}
      placeholder={label}
      options={offered.map(id => ({ id, label: labelOf(id) }))}
      search={offered.length > 12 || undefined}
      value={chosen}
      onChange={keys => onChange(offered.filter(id => keys.includes(id)))}
    />
  );
}
