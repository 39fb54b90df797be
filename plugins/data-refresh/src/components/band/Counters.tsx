import { Flex, Link, Text } from '@backstage/ui';
import { RiLoopRightLine } from '@remixicon/react';
import type { Summary, Verdict } from 'backstage-plugin-data-refresh-common';
import { formatCount } from '../../format/numbers';
import { useTranslate } from '../../translation';
import type { LinkTo } from '../../view/useView';
import { tableOf, type Filters } from '../../view/view';
import { Status, type Look } from '../common/Status';
import { lookOfVerdict } from '../common/VerdictPill';
import styles from './Counters.module.css';

interface Counter {
  label: string;
  count: number;
  look: Look;
  filters: Partial<Filters>;
}

/** How many dashboards are in each state, each leading to the table of them. */
export function Counters(props: {
  summary: Summary;
  linkTo: LinkTo;
}): JSX.Element {
  const { summary, linkTo } = props;
  const t = useTranslate();
  const counterOf = (verdict: Verdict): Counter => ({
    label: t(`verdict.${verdict}`),
    count: summary.counts[verdict],
    look: lookOfVerdict(verdict),
    filters: { verdict: [verdict] },
  });
  const counters: Counter[] = [
    counterOf('failing'),
    counterOf('stale'),
    counterOf('check_failed'),
    {
      label: t('filters.inProgress'),
      count: summary.inProgress,
      look: { tone: 'neutral', icon: RiLoopRightLine },
      filters: { inProgress: true },
    },
    counterOf('paused'),
  ];

  return (
    <div className={styles.counters}>
      {counters.map(({ label, count, look, filters }) => (
        <Link
          key={label}
          className={styles.counter}
          href={linkTo(tableOf(filters))}
        >
          <Flex align="center" justify="between" gap="2">
            <Text variant="title-small" weight="bold">
              {formatCount(count, t)}
            </Text>
            <Flex aria-hidden>
              <Status
                look={count > 0 ? look : { ...look, tone: 'neutral' }}
                label={label}
                iconOnly
              />
            </Flex>
          </Flex>{' '}
          {label}
        </Link>
      ))}
    </div>
  );
}
