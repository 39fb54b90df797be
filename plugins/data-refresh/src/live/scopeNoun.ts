import type { Summary } from 'backstage-plugin-data-refresh-common';
import { createContext, useContext } from 'react';

/** What to call the things on a screen, where their types are not told apart. */
export type ScopeNoun = 'dashboard' | 'item';

export function scopeNounOf({ types }: Summary): ScopeNoun {
  return types.table.total + types.job.total > 0 ? 'item' : 'dashboard';
}

export const ScopeNounContext = createContext<ScopeNoun>('dashboard');

export function useScopeNoun(): ScopeNoun {
  return useContext(ScopeNounContext);
}
