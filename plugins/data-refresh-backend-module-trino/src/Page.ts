import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import type { QueryResult } from 'trino-client';

export interface TypeSignature {
  rawType: string;
  arguments: { kind: string; value: unknown }[];
}

/** One reply about a statement, with the parsed types that the client does not declare. */
export interface Page extends QueryResult {
  columns?: { name: string; type: string; typeSignature: TypeSignature }[];
}

const MAY_HOLD_LONG_INTEGER = /[[,:\s]-?\d{16}/;
const STRING_OR_LONG_INTEGER =
  /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.-])-?\d{16,}(?![\d.eE])/g;

/** Trino sends a `bigint` as a bare number, which `JSON.parse` would round. */
function quoteLongIntegers(json: string): string {
  return MAY_HOLD_LONG_INTEGER.test(json)
    ? json.replace(STRING_OR_LONG_INTEGER, token =>
        token.startsWith('"') ? token : `"${token}"`,
      )
    : json;
}

/** Refuses what a proxy may send in Trino's place, which would pass for a last page. */
export function parsePage(body: string): Page {
  let page: Partial<Page> | undefined;
  try {
    page = JSON.parse(quoteLongIntegers(body));
  } catch {
    // It is refused below.
  }
  if (typeof page?.id !== 'string') {
    throw new SourceError(
      'connection_unreachable',
      'The reply is not from Trino',
      { code: 'NOT_TRINO' },
    );
  }
  return page as Page;
}
