import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { listOf } from 'backstage-plugin-data-refresh-common/internal';
import picomatch from 'picomatch';
import { z } from 'zod';

const HINT =
  "Expected the catalog locations that may use it, such as 'url:https://github.com/acme/analytics/blob/main/**'.";

/** Each entry is a location type, a colon, and a glob over targets of that type. */
export const allowedLocationsSchema = listOf(
  z.string(HINT).regex(/^[\w-]+:[^?]/, HINT),
);

/** Paths that would lead elsewhere if a server decoded or resolved it again. */
const EVASIVE = /(^|[/\\])\.\.([/\\]|$)|%(2e|2f|5c|25)/i;

interface Location {
  type: string;
  path: string;
  /** Some hosts name the file and the branch here. */
  query: URLSearchParams;
}

function split(text: string): Location {
  const [, type, target] = /^([^:]*):?(.*)$/s.exec(text)!;
  const [path, query] = type === 'url' ? target.split(/\?(.*)/s) : [target];
  return { type, path, query: new URLSearchParams(query) };
}

function normalise(text: string): Location | undefined {
  const location = split(text);
  if (location.type === 'file') {
    location.path = posix.normalize(location.path.replaceAll('\\', '/'));
  } else if (location.type === 'url') {
    const url = URL.parse(text.slice('url:'.length));
    if (!url) {
      return undefined;
    }
    location.path = `${url.protocol}//${url.host}${unescape(url.pathname)}`;
    location.query = url.searchParams;
  }
  const parts = [location.path, ...location.query.values()];
  return parts.some(part => EVASIVE.test(part)) ? undefined : location;
}

function matcherOf(glob: string): (location: Location) => boolean {
  const { type, path, query } = split(glob);
  const options = { dot: true, nonegate: true };
  const matchesPath = picomatch(unescape(path), options);
  // Each parameter is matched by itself, so that none can pose as another.
  const parameters = [...query].map(
    ([name, value]) => [name, picomatch(value, options)] as const,
  );
  return location =>
    location.type === type &&
    matchesPath(location.path) &&
    parameters.every(([name, matches]) => {
      const values = location.query.getAll(name);
      return values.length === 1 && matches(values[0]);
    });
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
