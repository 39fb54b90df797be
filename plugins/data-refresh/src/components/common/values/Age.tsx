import { Tooltip, TooltipTrigger } from '@backstage/ui';
import { useId, useRef, useState } from 'react';
import { formatAge, formatTimestamp, formatWait } from '../../../format/time';
import { useNow } from '../../../live/clock';
import { useTranslate } from '../../../translation';
import styles from './Age.module.css';

// The tooltip's arrow overlaps the age, and would take the pointer from it.
const TOOLTIP_STYLE = { maxWidth: 'none', pointerEvents: 'none' } as const;

/** An instant as an age by the server's clock; hover or focus reveals the timestamp. */
export function Age(props: { at: string; upcoming?: boolean }): JSX.Element {
  const { at, upcoming } = props;
  const t = useTranslate();
  const now = useNow();
  const id = useId();
  const ref = useRef<HTMLTimeElement>(null);
  const [revealed, setRevealed] = useState(false);
  const reveal = (): void => setRevealed(true);
  const conceal = (): void => setRevealed(false);

  return (
    <>
      <time
        ref={ref}
        className={styles.age}
        dateTime={at}
        aria-describedby={revealed ? id : undefined}
        // eslint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- focus reveals the timestamp
        tabIndex={0}
        onMouseEnter={reveal}
        onMouseLeave={conceal}
        onFocus={reveal}
        onBlur={conceal}
      >
        {(upcoming ? formatWait : formatAge)(at, now, t)}
      </time>
      {revealed && (
        <TooltipTrigger isOpen onOpenChange={setRevealed}>
          <Tooltip triggerRef={ref} placement="bottom" style={TOOLTIP_STYLE}>
            <span id={id}>{formatTimestamp(at)}</span>
          </Tooltip>
        </TooltipTrigger>
      )}
    </>
  );
}
