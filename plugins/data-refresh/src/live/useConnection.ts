import { useNow, useSkew } from './clock';
import { AT_REST } from './pace';
import { useReadings } from './Poller';
import { REQUEST_TIMEOUT } from './useLoaded';

/** Polling never lets an answer get this old; sleep and a hidden tab do. */
const CONFIRMED_FOR = AT_REST + 2 * REQUEST_TIMEOUT;

export interface Connection {
  /** Something on screen could not be fetched again. */
  lost: boolean;
  /** Whether everything on screen is recent. Nothing may be green otherwise. */
  confirmed: boolean;
  /** When the oldest thing on screen was fetched, by the server's clock. */
  confirmedAt: string;
}

export function useConnection(): Connection {
  const now = useNow();
  const skew = useSkew();
  const shown = useReadings().flatMap(({ receivedAt, failed }) =>
    receivedAt === undefined ? [] : { seenAt: receivedAt + skew, failed },
  );
  const oldest = Math.min(now, ...shown.map(({ seenAt }) => seenAt));
  const lost = shown.some(({ failed }) => failed);
  return {
    lost,
    confirmed: !lost && now - oldest <= CONFIRMED_FOR,
    confirmedAt: new Date(oldest).toISOString(),
  };
}
