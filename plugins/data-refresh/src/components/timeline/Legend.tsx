import { useTranslate } from '../../translation';
import styles from './Timeline.module.css';

const STATUSES = ['succeeded', 'failed', 'running'] as const;

export function Legend(): JSX.Element {
  const t = useTranslate();
  return (
    <ul className={styles.legend} aria-label={t('timeline.legend')}>
      {STATUSES.map(status => (
        <li key={status}>
          <span className={styles.bar} data-status={status} />
          {t(`run.status.${status}`)}
        </li>
      ))}
      <li>
        <span className={styles.bar} />
        {t('timeline.other')}
      </li>
      <li>
        <span className={styles.slot} />
        {t('timeline.slot')}
      </li>
    </ul>
  );
}
