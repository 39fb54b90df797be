import { Card, Flex, Text } from '@backstage/ui';
import {
  RiCheckboxCircleFill,
  RiInformationLine,
  RiQuestionLine,
} from '@remixicon/react';
import type { Summary } from 'backstage-plugin-data-refresh-common';
import { useConnection } from '../../live/useConnection';
import { useTranslate } from '../../translation';
import { Age } from '../common/Age';
import { Status, type Look } from '../common/Status';

/** The band when nothing needs attention. It is green only if something is up to date. */
export function AllClear({ summary }: { summary: Summary }): JSX.Element {
  const t = useTranslate();
  const { confirmed } = useConnection();
  const { nextRunAt, counts, scheduler } = summary;
  const count = counts.up_to_date;

  let look: Look = { tone: 'success', icon: RiCheckboxCircleFill };
  let sentence: string = t('band.onSchedule', { count });
  if (!confirmed) {
    look = { tone: 'neutral', icon: RiQuestionLine };
    sentence = t('band.unconfirmed');
  } else if (count === 0) {
    look = { tone: 'neutral', icon: RiInformationLine };
    sentence = t('band.noneOnSchedule');
  }

  return (
    <Card role="region" aria-label={t('band.label')}>
      <Flex align="center" gap="3">
        <Flex aria-hidden>
          <Status look={look} label={sentence} iconOnly />
        </Flex>
        <Text as="p">
          <Text weight="bold">{sentence}</Text>{' '}
          {confirmed &&
            !scheduler.delayed &&
            nextRunAt &&
            t('band.nextRefresh', { age: <Age at={nextRunAt} upcoming /> })}
        </Text>
      </Flex>
    </Card>
  );
}
