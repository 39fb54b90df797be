import { useState } from 'react';
import { useTranslate } from '../../../translation';
import styles from './DataGrid.module.css';

/** As much as a folded text shows: up to four lines, and then up to 160 characters. */
const FOLDED = /^.{0,160}/su;
const MAX_LINES = 4;
/** How much is shown before the place of interest. */
const LEAD = /.{0,30}$/u;

function startOf(text: string): string {
  return FOLDED.exec(text)![0].split('\n', MAX_LINES).join('\n');
}

/** Text that is cut short until it is opened. `at` is a place that must show. */
export function FoldedText(props: { text: string; at?: number }): JSX.Element {
  const { text, at = 0 } = props;
  const t = useTranslate();
  const [isOpen, setOpen] = useState(false);
  const start = startOf(text);
  if (start === text) {
    return <>{text}</>;
  }
  const lead = LEAD.exec(text.slice(Math.max(0, at - 100), at))![0];
  const from = at < start.length ? 0 : at - lead.length;
  const part = startOf(text.slice(from));
  const isCut = from + part.length < text.length;
  return (
    <>
      {isOpen ? text : `${from > 0 ? '…' : ''}${part}${isCut ? '…' : ''}`}
      <button
        type="button"
        className={styles.fold}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        {t(isOpen ? 'snapshot.fold' : 'snapshot.unfold')}
      </button>
    </>
  );
}
