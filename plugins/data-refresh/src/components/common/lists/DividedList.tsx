import type { ReactNode } from 'react';
import styles from './DividedList.module.css';

/** A list with a line between its items. */
export function DividedList(props: {
  label: string;
  children: ReactNode;
}): JSX.Element {
  return (
    <ul className={styles.rows} aria-label={props.label}>
      {props.children}
    </ul>
  );
}
