export const SECTIONS = [
  'checks',
  'diagnosis',
  'data',
  'query',
  'history',
] as const;

export type Section = (typeof SECTIONS)[number];
