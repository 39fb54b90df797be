import type { ReactNode } from 'react';
import styles from './Toolbar.module.css';

/** A row of controls that wraps. */
export function Toolbar({ children }: { children: ReactNode }): JSX.Element {
  return <div className={styles.toolbar}>{children}</div>;
}
