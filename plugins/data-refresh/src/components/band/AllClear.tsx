import { Card, Flex, Link, Text } from '@backstage/ui';
import { RiInformationLine } from '@remixicon/react';
import type { Summary } from 'backstage-plugin-data-refresh-common';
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

/**
 * The band when nothing needs attention. It is green only if something is up to
 * date, and nothing has an upstream problem, whose cause may be out of view.
 */
export function AllClear(props: {
  summary: Summary;
  linkTo: LinkTo;
}): JSX.Element {
  const { summary, linkTo } = props;
  const t = useTranslate();
  const { confirmed } = useConnection();
  const { nextRunAt, counts, scheduler } = summary;
  const count = counts.up_to_date;
  const affected = counts.upstream_problem;

  let look: Look = GOOD;
  let sentence: string = t('band.onSchedule', { count });
  if (!confirmed) {
    look = UNCERTAIN;
    sentence = t('band.unconfirmed');
  } else if (affected > 0) {
    look = lookOfVerdict('upstream_problem');
    sentence = t('band.upstreamProblems', { count: affected });
  } else if (count === 0) {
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
          {confirmed && affected > 0 ? (
            <Link
              weight="bold"
              href={linkTo(tableOf({ verdict: ['upstream_problem'] }))}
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
