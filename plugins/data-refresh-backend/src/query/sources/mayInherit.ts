import type { Sources } from './Source';

/**
 * Whether what a run produced may be shown under its dashboard's ref. The ref
 * may since have passed to another file, whose author picks the readers: that
 * file gets nothing that it could not have queried itself.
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
