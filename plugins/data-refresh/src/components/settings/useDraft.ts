import type { Parsed } from 'backstage-plugin-data-refresh-common';
import type { Dispatch, SetStateAction } from 'react';

/** The state that holds a draft once it has been edited. */
export type Edits<D> = [D | undefined, Dispatch<SetStateAction<D | undefined>>];

export interface Draft<D, V> {
  draft: D;
  parsed: Parsed<V>;
  /** It no longer stands for what is saved, or for anything yet. */
  isChanged: boolean;
  change: (change: Partial<D>) => void;
  /** Drops these edits. Any that are made after this render stay. */
  discard: () => void;
}

/** Follows `saved` until it is edited. From then on, polling leaves it alone. */
export function useDraft<D, V>(
  [edited, setEdited]: Edits<D>,
  saved: D,
  parse: (draft: D) => Parsed<V>,
): Draft<D, V> {
  const draft = edited ?? saved;
  const parsed = parse(draft);
  return {
    draft,
    parsed,
    isChanged: JSON.stringify(parsed) !== JSON.stringify(parse(saved)),
    change: change => setEdited({ ...draft, ...change }),
    discard: () => setEdited(now => (now === edited ? undefined : now)),
  };
}
