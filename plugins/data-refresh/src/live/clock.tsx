import {
  createContext,
  useContext,
  useEffect,
  useState,
  type ReactNode,
} from 'react';
import { SECOND } from '../format/time';

const SkewContext = createContext(0);
const NowContext = createContext(0);

/** Keeps the server's time, which is `skew` milliseconds ahead of the browser's. */
export function ServerClock(props: {
  skew: number;
  children: ReactNode;
}): JSX.Element {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const tick = (): void => setTicks(ticks => ticks + 1);
    const timer = setInterval(tick, SECOND);
    document.addEventListener('visibilitychange', tick);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', tick);
    };
  }, []);

  return (
    <SkewContext.Provider value={props.skew}>
      <NowContext.Provider value={Date.now() + props.skew}>
        {props.children}
      </NowContext.Provider>
    </SkewContext.Provider>
  );
}

/** The server's time. Renders the caller every second, so keep it to leaves. */
export function useNow(): number {
  return useContext(NowContext);
}

export function useSkew(): number {
  return useContext(SkewContext);
}
