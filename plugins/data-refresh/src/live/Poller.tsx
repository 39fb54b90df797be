import {
  createContext,
  useCallback,
  useContext,
  useEffect,
  useMemo,
  useState,
  type ReactNode,
} from 'react';
import { useSWRConfig } from 'swr';
import { AFTER_SIGNAL, AT_REST } from './pace';
import { useChangeSignal } from './useChangeSignal';

/** The first part of the key of every request that is polled. */
export const POLLED = 'polled';

/** What one polled request on screen has to say for itself. */
export interface Reading {
  pace: number;
  /** When its answer came, by the browser's clock, if it shows one. */
  receivedAt?: number;
  failed: boolean;
}

interface Polling {
  /** Adds a reading until the returned function is called. */
  report(reading: Reading): () => void;
  refresh(): Promise<void>;
}

const PollingContext = createContext<Polling | undefined>(undefined);
const ReadingsContext = createContext<Reading[]>([]);

/**
 * Polls everything on screen together, at the quickest pace that any of it
 * asks for, so that the band and the table never tell different stories. A
 * signal brings the next round forward; one that is lost costs only time.
 */
export function Poller(props: { children: ReactNode }): JSX.Element {
  const { mutate } = useSWRConfig();
  const [readings, setReadings] = useState<Reading[]>([]);
  const [roundEndedAt, setRoundEndedAt] = useState<number | null>(Date.now);
  const [signalled, setSignalled] = useState(false);
  useChangeSignal(useCallback(() => setSignalled(true), []));

  const report = useCallback((reading: Reading) => {
    setReadings(all => [...all, reading]);
    return () => setReadings(all => all.filter(one => one !== reading));
  }, []);

  const refresh = useCallback(async () => {
    // No round is scheduled during another: it would discard a slow answer.
    setRoundEndedAt(null);
    setSignalled(false);
    await mutate(key => Array.isArray(key) && key[0] === POLLED);
    setRoundEndedAt(Date.now());
  }, [mutate]);

  const pace = Math.min(
    signalled ? AFTER_SIGNAL : AT_REST,
    ...readings.map(reading => reading.pace),
  );
  useEffect(() => {
    if (roundEndedAt === null) {
      return undefined;
    }
    const poll = (): void => {
      if (document.visibilityState !== 'hidden') {
        refresh();
      }
    };
    const timer = setTimeout(
      poll,
      Math.min(pace, roundEndedAt + pace - Date.now()),
    );
    document.addEventListener('visibilitychange', poll);
    return () => {
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', poll);
    };
  }, [pace, refresh, roundEndedAt]);

  const polling = useMemo(() => ({ report, refresh }), [report, refresh]);
  return (
    <PollingContext.Provider value={polling}>
      <ReadingsContext.Provider value={readings}>
        {props.children}
      </ReadingsContext.Provider>
    </PollingContext.Provider>
  );
}

export function usePolling(): Polling {
  const polling = useContext(PollingContext);
  if (!polling) {
    throw new Error('usePolling needs a Poller above it');
  }
  return polling;
}

export function useReadings(): Reading[] {
  return useContext(ReadingsContext);
}
