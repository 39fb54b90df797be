import type { SeriesPoint } from 'backstage-plugin-data-refresh-common/internal';
import styles from './SeriesChart.module.css';

const SHAPES: Partial<Record<SeriesPoint['state'], string>> = {
  failed: 'M0-6 6 0 0 6-6 0Z',
  warned: 'M0-5 5.5 4.5H-5.5Z',
  normal: 'M-4-4H4V4H-4Z',
};

/** A point of a chart, drawn around the origin. Its shape tells its state, as well as its colour. */
export function PointMark({ state }: Pick<SeriesPoint, 'state'>): JSX.Element {
  const shape = SHAPES[state];
  return shape ? (
    <path className={styles.mark} data-state={state} d={shape} />
  ) : (
    <circle className={styles.mark} r={1.5} />
  );
}
