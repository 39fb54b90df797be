import { InputError, NotFoundError } from '@backstage/errors';
import {
  quote,
  type Dashboard,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Caller } from '../access/Caller';
import type { DashboardOperations } from '../operations/DashboardOperations';
import { completeRef } from '../operations/scope';

const PAGE_SIZE = 500;
const MAX_CANDIDATES = 20;

async function search(
  dashboards: DashboardOperations,
  caller: Caller,
  words: string,
): Promise<Dashboard[]> {
  const found: Dashboard[] = [];
  let cursor: string | undefined;
  do {
    const page = await dashboards.list(caller, {
      search: words,
      sort: 'name',
      limit: PAGE_SIZE,
      cursor,
    });
    found.push(...page.items);
    cursor = page.pageInfo.nextCursor;
  } while (cursor);
  return found;
}

function listOf(candidates: Dashboard[]): string {
  const named = candidates
    .slice(0, MAX_CANDIDATES)
    .map(({ entityRef, title }) => `${entityRef} (${title})`);
  const rest = candidates.length - named.length;
  return [...named, ...(rest ? [`and ${rest} more`] : [])].join(', ');
}

/**
 * The ref of the dashboard that a ref, name or title stands for, among those
 * that the caller may see. With `exact`, part of a name or title will not do.
 */
export async function resolveDashboard(
  dashboards: DashboardOperations,
  caller: Caller,
  given: string,
  { exact = false }: { exact?: boolean } = {},
): Promise<string> {
  const found = await search(dashboards, caller, given);
  const whole = found.filter(({ name, title }) =>
    [name, title].some(each => each.toLowerCase() === given.toLowerCase()),
  );
  // A title may look like a ref, as "P/L" does, so titles are tried first.
  const entityRef =
    /^\S+[:/]\S+$/.test(given) && completeRef(given, 'resource');
  if (entityRef && (whole.length === 0 || entityRef === given.toLowerCase())) {
    return entityRef;
  }

  const candidates = whole.length ? whole : found;
  if (candidates.length === 0) {
    throw new NotFoundError(`No dashboard matches ${quote(given)}.`);
  }
  if (candidates.length > 1 || (exact && whole.length === 0)) {
    throw new InputError(
      `${quote(given)} does not name one dashboard. Ask again with the ref of the one you mean: ${listOf(candidates)}.`,
    );
  }
  return candidates[0].entityRef;
}
