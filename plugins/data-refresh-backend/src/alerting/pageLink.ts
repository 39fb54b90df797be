import type { Settings } from '../platform/config/readSettings';

/** The address of one view of the plugin's page. */
export function pageLink(
  { pageUrl }: Settings,
  view: Record<string, string>,
): string {
  return `${pageUrl}?${new URLSearchParams(view)}`;
}
