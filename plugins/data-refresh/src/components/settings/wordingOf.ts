import type { Dashboard } from 'backstage-plugin-data-refresh-common';

/** The messages that fit a dashboard: of one that refreshes elsewhere, runs are only expected. */
export function wordingOf({
  kind,
}: Dashboard): 'settings' | 'settings.outside' {
  return kind === 'queried' ? 'settings' : 'settings.outside';
}
