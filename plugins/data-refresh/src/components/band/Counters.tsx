import { Flex, Link, Text } from '@backstage/ui';
import type { Summary } from 'backstage-plugin-data-refresh-common';
import { formatCount } from '../../format/numbers';
import { useTranslate } from '../../translation';
import type { LinkTo } from '../../view/useView';
import { tableOf } from '../../view/view';
import { Toolbar } from '../common/layout/Toolbar';
import { StatusPill } from '../common/status/StatusPill';
import { CounterPills } from './CounterPills';
import styles from './Counters.module.css';
import { attentionCountersOf, otherCountersOf } from './countersOf';

/** The band's number by verdict, and below it the other counts. Each leads to the table of them. */
export function Counters(props: {
  summary: Summary;
  linkTo: LinkTo;
}): JSX.Element {
  const { summary, linkTo } = props;
  const t = useTranslate();

  return (
    <>
      <div className={styles.counters}>
        {' '}
        {attentionCountersOf(summary, t).map(
          ({ label, count, look, filters }) => (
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
                  <StatusPill
                    look={count > 0 ? look : { ...look, tone: 'neutral' }}
                    label={label}
                    iconOnly
                  />
                </Flex>
              </Flex>{' '}
              {label}
            </Link>
          ),
        )}
      </div>
      <Toolbar>
        <CounterPills counters={otherCountersOf(summary, t)} linkTo={linkTo} />
      </Toolbar>
    </>
  );
}
