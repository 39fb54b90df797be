import type {
  DatasetQuery,
  QuerySourceType,
  WatchedToolType,
} from 'backstage-plugin-data-refresh-node';
import type { z } from 'zod';

interface SourceBase {
  name: string;
  region?: string;
  /** The only gateway that runs the queries. */
  runner?: string;
  /** Whether this process runs the queries. Only a local source has settings. */
  local: boolean;
  /** As `type.settingsSchema` returned them. */
  settings: unknown;
  /** The IANA zone of its SQL sessions. */
  timezone: string;
  /** Its limit on runs across all replicas, if it has one. */
  maxParallel?: number;
  /** If set, only these readers and admins may read the source's data. */
  readers?: string[];
  /** Whether a catalog file at that location may query it. */
  allows(location: string): boolean;
}

export interface QueriedSource extends SourceBase {
  kind: 'queried';
  type: QuerySourceType;
  /** The other addresses by which tools know its server. */
  knownAs?: { host: string; port?: number }[];
}

export interface WatchedSource extends SourceBase {
  kind: 'watched';
  type: WatchedToolType;
  requestsPerMinute: number;
}

export interface PushSource extends SourceBase {
  kind: 'pushed';
  type: { type: string; targetSchema: z.ZodType };
}

/** One entry of `dataRefresh.sources`, or the built-in `push`. */
export type Source = QueriedSource | WatchedSource | PushSource;

/** The configured sources, by name. */
export interface Sources extends ReadonlyMap<string, Source> {
  /** The entries that are left out because their config is wrong, and what is wrong with each. */
  mistakes: ReadonlyMap<string, string>;
}

/** A source that data came from, as it was configured at the time. */
export interface Origin {
  source: string;
  /** The source had `readers`. This holds after the source is removed. */
  restricted: boolean;
}

export function originOf(sources: Sources, source: string): Origin {
  return { source, restricted: sources.get(source)?.readers !== undefined };
}

/** The queries that show that a source works. */
export function probesOf({ type, settings }: QueriedSource): DatasetQuery[] {
  return type.probes?.(settings) ?? [{ name: 'test', sql: 'select 1 as ok' }];
}

// A shorter value is a switch such as "1" or "true", and would match ordinary words.
const MIN_SECRET_VARIABLE = 8;

/** The values of the environment variables that a source's driver is given. */
function variablesOf({ type, settings }: QueriedSource): string[] {
  return (type.environment?.(settings) ?? [])
    .map(name => process.env[name] ?? '')
    .filter(value => value.length >= MIN_SECRET_VARIABLE);
}

/** What must not appear in any message. */
export function secretsOf(sources: ReadonlyMap<string, Source>): string[] {
  return [...sources.values()].flatMap(source =>
    source.local && source.kind !== 'pushed'
      ? [
          ...source.type.secrets(source.settings),
          ...(source.kind === 'queried' ? variablesOf(source) : []),
        ]
      : [],
  );
}

/**
 * Whether what a run produced may be shown under its dashboard's ref. Another
 * catalog file, with other readers, may have taken over the ref. That file
 * inherits only data that it could query itself. What a project has discovered
 * passes only to files that the project allows.
 */
export function mayInherit(
  dashboard: { location: string; project?: string | null },
  run: { location: string; source: string },
  sources: Sources,
): boolean {
  const source = sources.get(run.source);
  return (
    dashboard.location === run.location ||
    !!dashboard.project ||
    (source?.kind !== 'pushed' && !!source?.allows(dashboard.location))
  );
}
