import { parseEntityRef, stringifyEntityRef } from '@backstage/catalog-model';
import { ResponseError } from '@backstage/errors';
import {
  quote,
  unknownName,
  type DataRefreshClient,
} from 'backstage-plugin-data-refresh-common/internal';
import { CliError } from '../CliError';
import { shortRef } from '../output/words';
import { collect } from './collect';

function isNoDashboard(error: unknown): boolean {
  return (
    error instanceof ResponseError &&
    error.statusCode === 404 &&
    error.cause.message.startsWith('There is no dashboard')
  );
}

/**
 * Acts on the dashboard that someone typed. The list is read only if the ref
 * misses, since a token may be allowed to act and not to browse.
 */
export async function onDashboard<T>(
  client: DataRefreshClient,
  typed: string,
  act: (entityRef: string) => Promise<T>,
): Promise<T> {
  try {
    const ref = parseEntityRef(typed, {
      defaultKind: 'resource',
      defaultNamespace: 'default',
    });
    return await act(stringifyEntityRef(ref));
  } catch (error) {
    if (!isNoDashboard(error)) {
      throw error;
    }
  }

  const dashboards = await collect(page =>
    client.listDashboards({ ...page, sort: 'name' }),
  );
  const matches = dashboards
    .filter(({ name, title }) =>
      [name, title].some(text => text.toLowerCase() === typed.toLowerCase()),
    )
    .map(({ entityRef }) => entityRef);
  if (matches.length === 1) {
    return act(matches[0]);
  }
  if (matches.length > 1) {
    throw new CliError(
      `${quote(typed)} is ambiguous. Write one of: ${matches.join(', ')}.`,
    );
  }
  const known = dashboards.map(({ entityRef }) => shortRef(entityRef));
  throw new CliError(
    `${unknownName('dashboard', shortRef(typed), known)} "data-refresh status" lists those that this token can see.`,
  );
}
