import { Flex, Text } from '@backstage/ui';
import type { Failure } from 'backstage-plugin-data-refresh-common';
import { describeFailure } from '../../format/failures';
import { useTranslate } from '../../translation';
import { Code } from './Code';
import styles from './FailureExplanation.module.css';

export function FailureExplanation(props: { failure: Failure }): JSX.Element {
  const { failure } = props;
  const t = useTranslate();
  const { reason, remedy } = describeFailure(failure, t);
  return (
    <Flex direction="column" gap="2">
      <Text as="p" weight="bold">
        {reason}
      </Text>
      {remedy && <Text as="p">{remedy}</Text>}
      {failure.detail && (
        <details className={styles.details}>
          <summary>{t('reason.showDetails')}</summary>
          <Code>{failure.detail}</Code>
        </details>
      )}
    </Flex>
  );
}
