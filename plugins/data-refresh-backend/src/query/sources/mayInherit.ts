import type { Sources } from './Source';

/**
 * Whether what a run produced may be shown under its dashboard's ref. Another
 * catalog file, with other readers, may have taken over the ref. That file
 * inherits only data that it could query itself.
 */
export function mayInherit(
  dashboard: { location: string },
  run: { location: string; source: string },
  sources: Sources,
): boolean {
  const source = sources.get(run.source);
  return (
    dashboard.location === run.location ||
    (source?.kind !== 'pushed' && !!source?.allows(dashboard.location))
  );
}
