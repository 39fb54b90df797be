import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';

/** One entry of `dataRefresh.sources`. */
export interface Source {
  name: string;
  type: QuerySourceType;
  /** As `type.settingsSchema` returned them. */
  settings: unknown;
  /** The IANA zone of its SQL sessions. */
  timezone: string;
  /** Its limit on runs across all replicas, if it has one. */
  maxParallel?: number;
  /** Whether a catalog file at that location may query it. */
  allows(location: string): boolean;
}

/** The configured sources, by name. */
export type Sources = ReadonlyMap<string, Source>;
