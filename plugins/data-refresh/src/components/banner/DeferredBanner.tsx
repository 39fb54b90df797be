import { identityApiRef, useApi } from '@backstage/core-plugin-api';
import useAsync from 'react-use/esm/useAsync';

const HEAD_START = 1000;

/**
 * Fetches the banner's code once someone has signed in and the page has had a
 * head start. If that fails there is no banner, and the page is none the worse.
 */
export function DeferredBanner(): JSX.Element | null {
  const identity = useApi(identityApiRef);
  const { value: loaded } = useAsync(async () => {
    await identity.getBackstageIdentity();
    await new Promise(resolve => setTimeout(resolve, HEAD_START));
    return import('./Banner');
  }, [identity]);
  return loaded ? <loaded.Banner /> : null;
}
