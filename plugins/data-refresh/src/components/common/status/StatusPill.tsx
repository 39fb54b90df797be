import { useConnection } from '../../../live/useConnection';
import type { Look } from './looks';
import styles from './StatusPill.module.css';

/** A pill, or with `iconOnly` a dot. Green turns grey while the backend has not confirmed it. */
export function StatusPill(props: {
  look: Look;
  label: string;
  iconOnly?: boolean;
}): JSX.Element {
  const { look, label, iconOnly } = props;
  const { confirmed } = useConnection();
  const tone = look.tone === 'success' && !confirmed ? 'neutral' : look.tone;
  return (
    <span
      className={styles.status}
      data-tone={tone}
      {...(iconOnly && { role: 'img', 'aria-label': label, title: label })}
    >
      <look.icon aria-hidden />
      {!iconOnly && label}
    </span>
  );
}
