import type { RefreshKind } from 'backstage-plugin-data-refresh-common';

export const SECTIONS = [
  'checks',
  'diagnosis',
  'data',
  'query',
  'history',
  'incidents',
  'settings',
] as const;

export type Section = (typeof SECTIONS)[number];

/** A dashboard that refreshes elsewhere has no query and keeps no data. */
export function sectionsOf(kind: RefreshKind): Section[] {
  return SECTIONS.filter(
    id => kind === 'queried' || (id !== 'data' && id !== 'query'),
  );
}
