import type { Dashboard } from 'backstage-plugin-data-refresh-common';

/** Links come from catalog files, so only web addresses and relative ones are offered. */
export function safeLinks(links: Dashboard['links']): Dashboard['links'] {
  return links.filter(({ url }) => {
    try {
      // The browser's own parser sees through `java\tscript:` and its kin.
      const { protocol } = new URL(url, 'https://portal.invalid');
      return url.trim() !== '' && ['http:', 'https:'].includes(protocol);
    } catch {
      return false;
    }
  });
}
