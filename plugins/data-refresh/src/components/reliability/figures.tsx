import type {
  ReliabilityFigures,
  ReliabilityItem,
  ReliabilityOutcome,
} from 'backstage-plugin-data-refresh-common/internal';
import type { ReactNode } from 'react';
import { formatCount } from '../../format/numbers';
import { describeTime, formatShare, UNCOUNTED } from '../../format/reliability';
import { formatElapsed } from '../../format/time';
import { useTranslate, type Translate } from '../../translation';
import { ErrorText } from '../common/layout/ErrorText';
import { Note } from '../common/layout/Note';
import { NoValue } from '../common/layout/NoValue';

const FORMATS: Record<
  keyof ReliabilityOutcome,
  (value: number, t: Translate) => string
> = {
  trusted: formatShare,
  incidents: formatCount,
  timeToAcknowledge: formatElapsed,
  timeToRecover: formatElapsed,
};

export const MEASURES = Object.keys(FORMATS) as (keyof ReliabilityOutcome)[];

/** One measure, over its value in the month before if that month has a history. */
export function Measure(props: {
  of: ReliabilityFigures;
  name: keyof ReliabilityOutcome;
  wording: 'before' | 'was';
}): JSX.Element {
  const { of, name, wording } = props;
  const t = useTranslate();
  const value = of[name];
  const previous = of.previous.trusted === null ? null : of.previous[name];
  return (
    <>
      {value === null ? <NoValue /> : FORMATS[name](value, t)}
      {previous !== null && (
        <Note>
          {t(`reliability.${wording}`, { value: FORMATS[name](previous, t) })}
        </Note>
      )}
    </>
  );
}

/** The time that did not count, as shares of all the time, since a team's is that of many dashboards. */
export function Uncounted({ of }: { of: ReliabilityFigures }): ReactNode {
  const t = useTranslate();
  const whole = Object.values(of.time).reduce((sum, time) => sum + time);
  const share = (time: number): string =>
    time / whole < 0.0001
      ? `<${formatShare(0.0001, t)}`
      : formatShare(time / whole, t);
  const lines = describeTime(of.time, UNCOUNTED, share, t);
  return lines.length > 0 ? (
    lines.map(line => <Note key={line}>{line}</Note>)
  ) : (
    <NoValue />
  );
}

export function Objective({ of }: { of: ReliabilityItem }): JSX.Element {
  const t = useTranslate();
  if (!of.objective) {
    return <NoValue />;
  }
  const { target, allowance, left } = of.objective;
  return (
    <>
      {formatShare(target, t)}
      {left < 0 ? (
        <ErrorText>
          {t('reliability.objective.over', { over: formatElapsed(-left, t) })}
        </ErrorText>
      ) : (
        <Note>
          {t('reliability.objective.left', {
            left: formatElapsed(left, t),
            allowance: formatElapsed(allowance, t),
          })}
        </Note>
      )}
    </>
  );
}
