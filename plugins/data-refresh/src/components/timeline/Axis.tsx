import type { Timeline } from 'backstage-plugin-data-refresh-common';
import { positionOf, ticksOf } from '../../format/timeline';
import { useTranslate } from '../../translation';
import styles from './Timeline.module.css';

/** The room that a label needs beside "Now" or an edge, in percent of the span. */
const CLEARANCE = 3.5;

/** The hours, in the reader's time zone. Midnight is named for the day it begins. */
export function Axis({ timeline }: { timeline: Timeline }): JSX.Element {
  const t = useTranslate();
  const now = positionOf(timeline.now, timeline);
  return (
    <div className={styles.row} aria-hidden>
      <div className={styles.axis}>
        {ticksOf(timeline).map(tick => {
          const left = positionOf(tick, timeline);
          const fromNow = Math.abs(left - now);
          const hour = tick.getHours();
          return (
            Math.min(left, 100 - left, fromNow) > CLEARANCE && (
              <span
                key={tick.getTime()}
                style={{ left: `${left}%` }}
                data-minor={hour % 6 > 0 || fromNow < 3 * CLEARANCE}
              >
                {tick.toLocaleString(
                  undefined,
                  hour === 0 ? { weekday: 'short' } : { hour: 'numeric' },
                )}
              </span>
            )
          );
        })}
        <strong style={{ left: `${now}%` }}>{t('timeline.now')}</strong>
      </div>
    </div>
  );
}
