import type { ComponentType, ReactNode } from 'react';
import useAsyncRetry from 'react-use/esm/useAsyncRetry';
import useInterval from 'react-use/esm/useInterval';
import { useTranslate } from '../../../translation';
import { LoadFailure } from './LoadFailure';

const RETRY_AFTER = 10_000;

/**
 * A component whose code is fetched when it is first shown. The backend often
 * serves that code too, and `React.lazy` would remember an outage until a reload.
 */
export function lazyComponent<P extends object>(
  load: () => Promise<ComponentType<P>>,
  loading: ReactNode = null,
): (props: P) => JSX.Element {
  let Loaded: ComponentType<P> | undefined;
  return function Lazy(props: P): JSX.Element {
    const t = useTranslate();
    const { error, retry } = useAsyncRetry(async () => {
      Loaded ??= await load();
    });
    useInterval(retry, error ? RETRY_AFTER : null);
    if (Loaded) {
      return <Loaded {...props} />;
    }
    return error ? (
      <LoadFailure
        title={t('connection.lost')}
        description={t('connection.noCode')}
        onRetry={retry}
      />
    ) : (
      <>{loading}</>
    );
  };
}
