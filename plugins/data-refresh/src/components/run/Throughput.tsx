import { Alert, Text } from '@backstage/ui';
import type { Run } from 'backstage-plugin-data-refresh-common';
import type { ReactNode } from 'react';
import { formatCount, formatRate } from '../../format/numbers';
import { rateOf } from '../../format/rate';
import { formatElapsed } from '../../format/time';
import { useTranslate } from '../../translation';
import { Fact, Facts } from '../common/layout/Facts';
import { Elapsed } from './Elapsed';

function Figure(props: { label: string; children: ReactNode }): JSX.Element {
  return (
    <Fact label={props.label}>
      {props.children && (
        <Text variant="title-x-small" weight="bold">
          {props.children}
        </Text>
      )}
    </Fact>
  );
}

/** A running run's count and rates, and the notice that they have stopped moving. */
export function Throughput(props: { run: Run; seenAt: number }): JSX.Element {
  const { run, seenAt } = props;
  const t = useTranslate();
  const { current, average, stalledFor } = rateOf(run, seenAt);
  const start = run.startedAt ?? (run.kind === 'queried' && run.queuedAt);
  return (
    <>
      <Facts>
        <Figure label={t(`runPanel.counting.${run.counting}`)}>
          {run.rows !== null && formatCount(run.rows, t)}
        </Figure>
        <Figure label={t('runPanel.currentRate')}>
          {current !== undefined && formatRate(current, t)}
        </Figure>
        <Figure label={t('runPanel.averageRate')}>
          {average !== undefined && formatRate(average, t)}
        </Figure>
        <Figure label={t('runPanel.elapsed')}>
          {start && <Elapsed from={start} />}
        </Figure>
      </Facts>
      {stalledFor !== undefined && (
        <Alert
          status="warning"
          icon
          title={t('runPanel.stalled', { time: formatElapsed(stalledFor, t) })}
          description={t('runPanel.stalledHint')}
        />
      )}
    </>
  );
}
