import type { Timeline } from 'backstage-plugin-data-refresh-common';
import { formatTick, positionOf, ticksOf } from '../../format/timeline';
import { useTranslate } from '../../translation';
import styles from './Timeline.module.css';

/** The room that a label needs beside "Now" or an edge, in percent of the span. */
const CLEARANCE = 6;

/** The times of day, in the reader's time zone. */
export function Axis({ timeline }: { timeline: Timeline }): JSX.Element {
  const t = useTranslate();
  const now = positionOf(timeline.now, timeline);
  return (
    <div className={styles.row} aria-hidden>
      <div className={styles.axis}>
        {ticksOf(timeline).map(({ at, minor }) => {
          const left = positionOf(at, timeline);
          const fromNow = Math.abs(left - now);
          return (
            Math.min(left, 100 - left, fromNow) > CLEARANCE && (
              <span
                key={at.getTime()}
                style={{ left: `${left}%` }}
                data-minor={minor || fromNow < 2 * CLEARANCE}
              >
                {formatTick(at)}
              </span>
            )
          );
        })}
        <strong style={{ left: `${now}%` }}>{t('timeline.now')}</strong>
      </div>
    </div>
  );
}
