import type { ReactNode } from 'react';
import styles from './Rows.module.css';

/** A list whose items are set apart by rules. */
export function Rows(props: {
  label: string;
  children: ReactNode;
}): JSX.Element {
  return (
    <ul className={styles.rows} aria-label={props.label}>
      {props.children}
    </ul>
  );
}
