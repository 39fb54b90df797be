import { Flex, Skeleton } from '@backstage/ui';
import type { ReactNode } from 'react';
import { kindOfError, messageOf } from '../../../format/errors';
import type { Loaded } from '../../../live/useLoaded';
import { useTranslate } from '../../../translation';
import { LoadFailure } from './LoadFailure';

function Loading(): JSX.Element {
  const t = useTranslate();
  return (
    <Flex
      role="progressbar"
      aria-label={t('connection.loading')}
      direction="column"
      gap="2"
    >
      <Skeleton width="100%" height={40} />
      <Skeleton width="100%" height={40} />
      <Skeleton width="60%" height={40} />
    </Flex>
  );
}

/** Shows the loaded value. Until then, shows a skeleton or the error. */
export function Await<T>(props: {
  loaded: Loaded<T>;
  /** Replaces the skeleton. */
  loading?: ReactNode;
  children: (value: T) => ReactNode;
}): JSX.Element {
  const { loaded, loading = <Loading />, children } = props;
  const t = useTranslate();
  if (loaded.answer) {
    return <>{children(loaded.answer.value)}</>;
  }
  if (!loaded.error) {
    return <>{loading}</>;
  }
  return (
    <LoadFailure
      title={t(`connection.${kindOfError(loaded.error)}`)}
      description={messageOf(loaded.error)}
      onRetry={loaded.retry}
    />
  );
}
