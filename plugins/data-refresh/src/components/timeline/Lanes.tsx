import { Link } from '@backstage/ui';
import type { Lane, Timeline } from 'backstage-plugin-data-refresh-common';
import { titleOf } from '../../format/titles';
import { useTranslate, type Translate } from '../../translation';
import { useView } from '../../view/useView';
import { pageOf } from '../../view/view';
import { Note } from '../common/layout/Note';
import { VerdictPill } from '../common/status/VerdictPill';
import { Axis } from './Axis';
import styles from './Timeline.module.css';
import { Track } from './Track';

function describeUpstreams(
  { upstreams }: Lane,
  lanes: Lane[],
  t: Translate,
): string {
  const titles = lanes
    .filter(({ entityRef }) => upstreams.includes(entityRef))
    .map(({ title }) => title);
  const count = upstreams.length - titles.length;
  if (count > 0) {
    titles.push(t('timeline.afterElsewhere', { count }));
  }
  return titles.length > 0
    ? t('timeline.after', { titles: titles.join(', ') })
    : '';
}

export function Lanes(props: {
  timeline: Timeline;
  stale: boolean;
}): JSX.Element {
  const { timeline } = props;
  const t = useTranslate();
  const { linkTo } = useView();
  return (
    <div>
      <Axis timeline={timeline} />
      <ul
        className={styles.lanes}
        aria-label={t('timeline.tab')}
        aria-busy={props.stale}
      >
        {timeline.items.map(lane => (
          <li key={lane.entityRef} className={styles.row}>
            <div className={styles.name}>
              <VerdictPill verdict={lane.verdict} iconOnly />
              <div>
                <Link
                  href={linkTo(pageOf(lane.entityRef))}
                  weight="bold"
                  standalone
                >
                  {titleOf(lane)}
                </Link>
                <Note>{describeUpstreams(lane, timeline.items, t)}</Note>
              </div>
            </div>
            <Track lane={lane} timeline={timeline} />
          </li>
        ))}
      </ul>
    </div>
  );
}
