import { Link } from '@backstage/ui';
import { formatCount } from '../../format/numbers';
import { useTranslate } from '../../translation';
import type { LinkTo } from '../../view/useView';
import { tableOf } from '../../view/view';
import { StatusPill } from '../common/status/StatusPill';
import styles from './Counters.module.css';
import type { Counter } from './countersOf';

/** The counters that are not zero, each as a pill that leads to the table of them. */
export function CounterPills(props: {
  counters: Counter[];
  linkTo: LinkTo;
}): JSX.Element {
  const t = useTranslate();
  return (
    <>
      {props.counters
        .filter(({ count }) => count > 0)
        .map(({ label, count, look, filters }) => (
          <Link
            key={label}
            className={styles.pill}
            href={props.linkTo(tableOf(filters))}
          >
            <StatusPill
              look={look}
              label={`${formatCount(count, t)} ${label}`}
            />
          </Link>
        ))}
    </>
  );
}
