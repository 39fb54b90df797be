import type { Dashboard } from 'backstage-plugin-data-refresh-common';

export const SECTIONS = [
  'checks',
  'lineage',
  'diagnosis',
  'data',
  'query',
  'history',
  'incidents',
  'settings',
] as const;

export type Section = (typeof SECTIONS)[number];

/**
 * What refreshes elsewhere has no query and keeps no data. What is judged by
 * the tables that it reads opens on its lineage, unless it has checks.
 */
export function sectionsOf({
  kind,
  deadline,
  checks,
  lastRun,
  activeRun,
}: Dashboard): Section[] {
  const follows = deadline === 'upstream';
  const lacks: Partial<Record<Section, boolean>> = {
    checks: follows && checks.total === 0,
    data: kind !== 'queried',
    query: kind !== 'queried',
    history: follows && !lastRun && !activeRun,
  };
  return SECTIONS.filter(id => !lacks[id]);
}
