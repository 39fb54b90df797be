import { Flex, Link, Text } from '@backstage/ui';
import type { SourceSummary } from 'backstage-plugin-data-refresh-common';
import { describeFailure } from '../../format/failures';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { pageOf } from '../../view/view';
import { Age } from '../common/values/Age';
import { Note } from '../common/layout/Note';
import { RUN_LOOKS } from '../common/status/looks';
import { StatusPill } from '../common/status/StatusPill';

/** How the latest run on a source ended, and whose it was, or why it can have none. */
export function LastOutcome({
  source,
}: {
  source: SourceSummary;
}): JSX.Element {
  const t = useTranslate();
  const { linkTo } = useView();
  if (source.mistake) {
    return (
      <Flex direction="column" align="start" gap="1">
        <StatusPill look={RUN_LOOKS.failed} label={t('sources.mistake')} />
        <Note>{source.mistake}</Note>
      </Flex>
    );
  }
  if (!source.lastOutcome) {
    return <Text color="secondary">{t('sources.noOutcome')}</Text>;
  }
  const { at, entityRef, title, failure } = source.lastOutcome;
  const status = failure ? 'failed' : 'succeeded';
  return (
    <Flex direction="column" align="start" gap="1">
      <StatusPill look={RUN_LOOKS[status]} label={t(`run.status.${status}`)} />
      <Note>
        <Link
          href={linkTo(pageOf(entityRef))}
          variant="body-small"
          color="secondary"
        >
          {title}
        </Link>
        <Age at={at} />
        {failure && describeFailure(failure, t).reason}
      </Note>
    </Flex>
  );
}
