import { useApiHolder } from '@backstage/core-plugin-api';
import { signalApiRef } from '@backstage/plugin-signals-react';
import { SIGNAL_CHANNEL } from 'backstage-plugin-data-refresh-common/internal';
import { useEffect } from 'react';

/** Calls back when the backend signals a change; never, in an app without signals. */
export function useChangeSignal(onChange: () => void): void {
  const signals = useApiHolder().get(signalApiRef);
  useEffect(() => {
    const subscription = signals?.subscribe(SIGNAL_CHANNEL, onChange);
    return () => subscription?.unsubscribe();
  }, [signals, onChange]);
}
