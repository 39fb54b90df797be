import { SECOND, formatElapsed, lengthParts } from '../../format/time';
import { useNow } from '../../live/clock';
import { useTranslate } from '../../translation';

/** The time between two instants. Without an end it counts, in whole seconds. */
export function Elapsed(props: {
  from: string;
  to?: string | null;
}): JSX.Element {
  const t = useTranslate();
  const now = useNow();
  const start = Date.parse(props.from);
  if (props.to) {
    return <>{formatElapsed(Math.max(Date.parse(props.to) - start, 0), t)}</>;
  }
  const seconds = Math.max(Math.floor((now - start) / SECOND), 1);
  return (
    <>
      {lengthParts(seconds * SECOND, 'narrow', t)
        .slice(0, 2)
        .join(' ')}
    </>
  );
}
