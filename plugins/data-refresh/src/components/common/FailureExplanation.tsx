import { Flex, Text } from '@backstage/ui';
import {
  FAILURE_CLASSES,
  type Failure,
} from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import { Code } from './Code';
import styles from './FailureExplanation.module.css';

/** Why a run failed and what to do about it. Of an unknown class, only that it failed. */
export function FailureExplanation(props: { failure: Failure }): JSX.Element {
  const { failure } = props;
  const t = useTranslate();
  const known = FAILURE_CLASSES.find(name => name === failure.class);
  return (
    <Flex direction="column" gap="2">
      <Text as="p" weight="bold">
        {known ? failure.reason : t('failure.unknown')}
      </Text>
      {known && <Text as="p">{t(`failure.remedy.${known}`)}</Text>}
      {failure.detail && (
        <details className={styles.details}>
          <summary>{t('reason.showDetails')}</summary>
          <Code>{failure.detail}</Code>
        </details>
      )}
    </Flex>
  );
}
