import { Flex, Link, Text } from '@backstage/ui';
import type {
  Failure,
  RefreshKind,
} from 'backstage-plugin-data-refresh-common/internal';
import { describeFailure, isConnectionFailure } from '../../../format/failures';
import { useTranslate } from '../../../translation';
import { usePageLink } from '../../../view/useView';
import { Code } from '../layout/Code';
import styles from './FailureExplanation.module.css';

export function FailureExplanation(props: {
  failure: Failure;
  kind?: RefreshKind;
  /** Set in the Sources view, to leave out the link to that view. */
  atSource?: boolean;
}): JSX.Element {
  const { failure, kind, atSource } = props;
  const t = useTranslate();
  const linkTo = usePageLink();
  const { reason, remedy } = describeFailure(failure, t, kind);
  return (
    <Flex direction="column" gap="2">
      <Text as="p" weight="bold">
        {reason}
      </Text>
      {remedy && (
        <Text as="p">
          {remedy}{' '}
          {isConnectionFailure(failure) && !atSource && (
            <Link href={linkTo({ tab: 'sources' })}>
              {t('failure.sources')}
            </Link>
          )}
        </Text>
      )}
      {failure.detail && (
        <details className={styles.details}>
          <summary>{t('reason.showDetails')}</summary>
          <Code>{failure.detail}</Code>
        </details>
      )}
    </Flex>
  );
}
