import styles from './Code.module.css';

export function Code({ children }: { children: string }): JSX.Element {
  return <pre className={styles.code}>{children}</pre>;
}
