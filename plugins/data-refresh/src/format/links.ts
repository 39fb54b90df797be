import type { Dashboard } from 'backstage-plugin-data-refresh-common';

/** Links come from catalog and config files, so only web addresses and relative ones are offered. */
export function isSafeUrl(url?: string | null): url is string {
  if (!url?.trim()) {
    return false;
  }
  try {
    // The browser's own parser sees through `java\tscript:` and its kin.
    const { protocol } = new URL(url, 'https://portal.invalid');
    return ['http:', 'https:'].includes(protocol);
  } catch {
    return false;
  }
}

export function safeLinks(links: Dashboard['links']): Dashboard['links'] {
  return links.filter(({ url }) => isSafeUrl(url));
}
