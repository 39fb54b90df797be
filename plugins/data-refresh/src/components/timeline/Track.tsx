import { Link } from '@backstage/ui';
import type { Lane, Timeline } from 'backstage-plugin-data-refresh-common';
import { describeLane, positionOf, ticksOf } from '../../format/timeline';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { historyOf } from '../../view/view';
import styles from './Timeline.module.css';

// Made once: a page has thousands of bars.
const CLOCK = new Intl.DateTimeFormat(undefined, {
  weekday: 'short',
  hour: 'numeric',
  minute: '2-digit',
});

/** A dashboard's past runs and coming slots. It leads to the same runs in History. */
export function Track(props: { lane: Lane; timeline: Timeline }): JSX.Element {
  const { lane, timeline } = props;
  const t = useTranslate();
  const { linkTo } = useView();
  const leftOf = (at: string | Date): string => `${positionOf(at, timeline)}%`;
  return (
    <Link
      className={styles.track}
      href={linkTo(historyOf(lane.entityRef))}
      aria-label={t('timeline.history', {
        title: lane.title,
        summary: describeLane(lane, t),
      })}
    >
      {ticksOf(timeline).map(({ at }) => (
        <span
          key={at.getTime()}
          className={styles.tick}
          style={{ left: leftOf(at) }}
        />
      ))}
      <span className={styles.future} style={{ left: leftOf(timeline.now) }} />
      {lane.bars.map(({ status, from, to, runs }) => (
        <span
          key={`${status} ${from}`}
          className={styles.bar}
          data-status={status}
          // Held by its end, so that a short run never grows into the future.
          style={{
            width: `${positionOf(to, timeline) - positionOf(from, timeline)}%`,
            right: `${100 - positionOf(to, timeline)}%`,
          }}
          title={t('timeline.bar', {
            status: t(`run.status.${status}`),
            count: runs,
            time: CLOCK.formatRange(new Date(from), new Date(to)),
          })}
        />
      ))}
      {lane.slots.map(at => (
        <span
          key={at}
          className={styles.slot}
          style={{ left: leftOf(at) }}
          title={t('timeline.slotAt', { time: CLOCK.format(new Date(at)) })}
        />
      ))}
    </Link>
  );
}
