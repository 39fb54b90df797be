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
