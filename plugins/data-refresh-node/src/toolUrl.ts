import { z } from 'zod';
import { ToolError } from './ToolError';

/**
 * Appends segments to a base URL. Whatever a segment holds, it stays one
 * segment below the base.
 *
 * @public
 */
export function toolUrl(
  base: string | URL,
  segments: string[],
  query: Record<string, string | number> = {},
): URL {
  // URL parsers resolve dot segments even when they are percent-encoded.
  if (segments.some(segment => ['', '.', '..'].includes(segment))) {
    throw new ToolError('refused', 'An id cannot be empty, "." or ".."');
  }
  const url = new URL(base);
  url.pathname = [
    url.pathname.replace(/\/+$/, ''),
    ...segments.map(encodeURIComponent),
  ].join('/');
  for (const [name, value] of Object.entries(query)) {
    url.searchParams.set(name, String(value));
  }
  return url;
}

/**
 * Validates a setting that `toolUrl` will take as its base.
 *
 * @public
 */
export const toolUrlSchema = z
  .url({ protocol: /^https?$/, error: 'Expected an http or https URL' })
  .regex(
    /^[^/]*\/\/[^/@?#]+(\/[^?#]*)?$/,
    'Expected a URL with no user name, query or fragment',
  );
