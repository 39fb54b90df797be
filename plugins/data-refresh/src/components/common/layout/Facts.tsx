import type { ReactNode } from 'react';
import styles from './Facts.module.css';

/** A labelled value. Renders nothing if the value is empty. */
export function Fact(props: { label: string; children: ReactNode }): ReactNode {
  return (
    props.children && (
      <div>
        <dt>{props.label}</dt>
        <dd>{props.children}</dd>
      </div>
    )
  );
}

export function Facts({ children }: { children: ReactNode }): JSX.Element {
  return <dl className={styles.facts}>{children}</dl>;
}
