import type { Parsed } from 'backstage-plugin-data-refresh-common/internal';
import type { Dispatch, SetStateAction } from 'react';

/** An edited draft, and what was saved when it was last edited. */
export interface Edited<D> {
  draft: D;
  base: D;
}

/** The state that holds a draft once it has been edited. */
export type Edits<D> = [
  Edited<D> | undefined,
  Dispatch<SetStateAction<Edited<D> | undefined>>,
];

export interface Draft<D, V> {
  draft: D;
  parsed: Parsed<V>;
  /** It no longer stands for what is saved, or for anything yet. */
  isChanged: boolean;
  change: (change: Partial<D>) => void;
  /** Drops these edits. Any that are made after this render stay. */
  discard: () => void;
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** Carries edits over to what someone else has saved since. */
function rebase<D extends object>(
  { draft, base }: Edited<D>,
  saved: D,
  parse: (draft: D) => unknown,
): D {
  if (isSame(base, saved)) {
    return draft;
  }
  if (isSame(parse(draft), parse(base))) {
    return saved;
  }
  const changed = Object.entries(draft).filter(
    ([field, value]) => !isSame(value, base[field as keyof D]),
  );
  return { ...saved, ...Object.fromEntries(changed) };
}

/** Follows `saved`, except in the fields that the user has changed. */
export function useDraft<D extends object, V>(
  [edited, setEdited]: Edits<D>,
  saved: D,
  parse: (draft: D) => Parsed<V>,
): Draft<D, V> {
  const draft = edited ? rebase(edited, saved, parse) : saved;
  const parsed = parse(draft);
  return {
    draft,
    parsed,
    isChanged: !isSame(parsed, parse(saved)),
    change: change =>
      setEdited({ draft: { ...draft, ...change }, base: saved }),
    discard: () => setEdited(now => (now === edited ? undefined : now)),
  };
}
