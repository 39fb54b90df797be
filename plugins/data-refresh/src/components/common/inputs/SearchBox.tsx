import { SearchField } from '@backstage/ui';
import { useEffect, useState } from 'react';
import useDebounce from 'react-use/esm/useDebounce';
import { useTranslate } from '../../../translation';
import styles from './SearchBox.module.css';

const TYPING_PAUSE = 250;
const LONGEST_SEARCH = 200;

/** Reports what is typed once the typing pauses, and follows changes from outside. */
export function SearchBox(props: {
  label?: string;
  value: string;
  onChange: (value: string) => void;
}): JSX.Element {
  const t = useTranslate();
  const { label = t('filters.search'), value, onChange } = props;
  const [typed, setTyped] = useState(value);
  useEffect(() => setTyped(value), [value]);
  useDebounce(() => typed !== value && onChange(typed), TYPING_PAUSE, [typed]);
  return (
    <SearchField
      className={styles.search}
      aria-label={label}
      placeholder={label}
      maxLength={LONGEST_SEARCH}
      value={typed}
      onChange={setTyped}
    />
  );
}
