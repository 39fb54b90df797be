import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import picomatch from 'picomatch';

/** A location type, a colon, and a glob over targets of that type. */
export const LOCATION_GLOB = /^[\w-]+:./;

/** What would still lead elsewhere if a server decoded or resolved it again. */
const EVASIVE = /(^|[/\\=])\.\.([/\\&]|$)|%(2e|2f|5c|25)/i;

interface Location {
  type: string;
  path: string;
  query?: string;
}

function split(text: string): Location {
  const [, type, target] = /^([^:]*):?(.*)$/s.exec(text)!;
  const [, path, query] = /^([^?]*)(?:\?(.*))?$/s.exec(target)!;
  return type === 'url' ? { type, path, query } : { type, path: target };
}

function normalise(text: string): Location | undefined {
  const { type, path } = split(text);
  if (type === 'file') {
    const resolved = posix.normalize(path.replaceAll('\\', '/'));
    return { type, path: resolved };
  }
  if (type !== 'url') {
    return EVASIVE.test(path) ? undefined : { type, path };
  }
  const url = URL.parse(text.slice('url:'.length));
  if (!url) {
    return undefined;
  }
  const location = {
    type,
    path: `${url.protocol}//${url.host}${unescape(url.pathname)}`,
    query: unescape(url.search.slice(1)),
  };
  return EVASIVE.test(location.path) || EVASIVE.test(location.query)
    ? undefined
    : location;
}

function matcherOf(glob: string): (location: Location) => boolean {
  const { type, path, query } = split(glob);
  const options = { dot: true, nonegate: true };
  const matchesPath = picomatch(unescape(path) || '/', options);
  // A query string is matched by itself, so that it cannot pose as a path.
  const matchesQuery = query
    ? picomatch(unescape(query), { ...options, bash: true })
    : () => true;
  return location =>
    location.type === type &&
    matchesPath(location.path) &&
    matchesQuery(location.query ?? '');
}

/** Tests a `backstage.io/managed-by-location` against a source's globs. */
export function locationMatcher(
  globs: string[],
): (location: string) => boolean {
  const matchers = globs.map(matcherOf);
  return text => {
    const location = normalise(text);
    return !!location && matchers.some(matches => matches(location));
  };
}
