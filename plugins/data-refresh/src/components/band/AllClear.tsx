import { Card, Flex, Link, Text } from '@backstage/ui';
import { RiInformationLine } from '@remixicon/react';
import type { Summary, Verdict } from 'backstage-plugin-data-refresh-common';
import { describeByType } from '../../format/types';
import { useConnection } from '../../live/useConnection';
import { useTranslate } from '../../translation';
import type { LinkTo } from '../../view/useView';
import { tableOf } from '../../view/view';
import { Age } from '../common/values/Age';
import {
  GOOD,
  UNCERTAIN,
  lookOfVerdict,
  type Look,
} from '../common/status/looks';
import { StatusPill } from '../common/status/StatusPill';

const DOUBTS = [
  { verdict: 'upstream_problem', message: 'band.upstreamProblems' },
  { verdict: 'unknown', message: 'band.unknownStatus' },
] as const;

/**
 * The band when nothing needs attention. It is green only if something is up to
 * date, and nothing has an upstream problem, whose cause may be out of view, or
 * reads from something unknown.
 */
export function AllClear(props: {
  summary: Summary;
  linkTo: LinkTo;
}): JSX.Element {
  const { summary, linkTo } = props;
  const t = useTranslate();
  const { confirmed } = useConnection();
  const { nextRunAt, counts, scheduler } = summary;
  const doubt = DOUBTS.find(({ verdict }) => counts[verdict] > 0);
  const counted = (verdict: Verdict): { count: number; things: string } => ({
    count: counts[verdict],
    things: describeByType(summary, each => each.counts[verdict], t),
  });

  let look: Look = GOOD;
  let sentence: string = t('band.onSchedule', counted('up_to_date'));
  if (!confirmed) {
    look = UNCERTAIN;
    sentence = t('band.unconfirmed');
  } else if (doubt) {
    look = lookOfVerdict(doubt.verdict);
    sentence = t(doubt.message, counted(doubt.verdict));
  } else if (counts.up_to_date === 0) {
    look = { tone: 'neutral', icon: RiInformationLine };
    sentence = t('band.noneOnSchedule');
  }

  return (
    <Card role="region" aria-label={t('band.label')}>
      <Flex align="center" gap="3">
        <Flex aria-hidden>
          <StatusPill look={look} label={sentence} iconOnly />
        </Flex>
        <Text as="p">
          {confirmed && doubt ? (
            <Link
              weight="bold"
              href={linkTo(tableOf({ verdict: [doubt.verdict] }))}
            >
              {sentence}
            </Link>
          ) : (
            <Text weight="bold">{sentence}</Text>
          )}{' '}
          {confirmed &&
            !scheduler.delayed &&
            nextRunAt &&
            t('band.nextRefresh', { age: <Age at={nextRunAt} upcoming /> })}
        </Text>
      </Flex>
    </Card>
  );
}
