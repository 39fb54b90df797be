import { Text } from '@backstage/ui';
import {
  TIME_KINDS,
  type Dashboard,
  type VerdictHistory,
} from 'backstage-plugin-data-refresh-common/internal';
import { useState, type ReactNode } from 'react';
import {
  DAY_KINDS,
  describeTime,
  formatDay,
  formatShare,
  kindOfDay,
} from '../../format/reliability';
import { formatElapsed, formatTimestamp } from '../../format/time';
import { useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import styles from './VerdictStrip.module.css';

/** The same history in words, for a keyboard, a screen reader or a closer look. */
function Verdicts({ items }: Pick<VerdictHistory, 'items'>): JSX.Element {
  const t = useTranslate();
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={event => setOpen(event.currentTarget.open)}>
      <summary>{t('reliability.strip.verdicts')}</summary>
      {isOpen && (
        <ul className={styles.verdicts}>
          {items.map(({ verdict, from, to }) => (
            <li key={from}>
              <strong>{t(`verdict.${verdict}`)}</strong>{' '}
              {to
                ? t('reliability.strip.span', {
                    from: formatTimestamp(from),
                    length: formatElapsed(Date.parse(to) - Date.parse(from), t),
                  })
                : t('reliability.strip.since', { from: formatTimestamp(from) })}
            </li>
          ))}
        </ul>
      )}
    </details>
  );
}

function Days({ days }: Pick<VerdictHistory, 'days'>): JSX.Element {
  const t = useTranslate();
  const tally = DAY_KINDS.map(kind =>
    t('reliability.strip.tally', {
      kind: t(`reliability.strip.day.${kind}`),
      count: days.filter(({ time }) => kindOfDay(time) === kind).length,
    }),
  );
  return (
    <div className={styles.days} role="img" aria-label={tally.join(' ')}>
      {days.map(({ date, time }) => (
        <span
          key={date}
          title={[
            formatDay(date, t),
            ...describeTime(time, TIME_KINDS, ms => formatElapsed(ms, t), t),
          ].join('\n')}
        >
          <span className={styles.bar} data-day={kindOfDay(time)} />
        </span>
      ))}
    </div>
  );
}

/** A bar for each of a dashboard's last 90 days. */
export function VerdictStrip(props: { dashboard: Dashboard }): ReactNode {
  const { entityRef, verdict } = props.dashboard;
  const t = useTranslate();
  const history = useLoaded(['verdicts', entityRef, verdict], api =>
    api.getVerdictHistory(entityRef),
  ).answer?.value;

  return (
    history && (
      <section
        className={styles.strip}
        aria-label={t('reliability.strip.title')}
      >
        <div className={styles.line}>
          <span>{t('reliability.strip.title')}</span>
          <Text variant="body-small">
            {history.trusted === null
              ? t('reliability.strip.nothing')
              : t('reliability.strip.share', {
                  share: formatShare(history.trusted, t),
                })}
          </Text>
        </div>
        <Days days={history.days} />
        <div className={styles.line}>
          <Verdicts items={history.items} />
          <div className={styles.legend} aria-hidden>
            {DAY_KINDS.filter(kind =>
              history.days.some(({ time }) => kindOfDay(time) === kind),
            ).map(kind => (
              <span key={kind}>
                <span className={styles.bar} data-day={kind} />
                {t(`reliability.strip.day.${kind}`)}
              </span>
            ))}
          </div>
        </div>
      </section>
    )
  );
}
