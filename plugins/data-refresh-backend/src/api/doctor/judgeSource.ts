import type { ConnectionTest } from 'backstage-plugin-data-refresh-common';
import type { Source } from '../../query/sources/Source';
import { fault, notExamined, ok, warning, type Examined } from './Examined';

const POWERS = {
  administers: 'administer the server',
  changes: 'change tables',
  creates: 'create objects',
};

/** Judges the row that a source type's `privilegesQuery` gave. */
export function judgePrivileges(row: Record<string, unknown>): Examined {
  const powers = Object.entries(POWERS)
    .filter(([column]) => Number(row[column]) > 0)
    .map(([, power]) => power);
  if (powers.length > 0) {
    return warning(
      `Its account can write: it may ${powers.join(', ')}.`,
      'Give the source an account that has only SELECT. Runs are read-only transactions, but those do not stop all that a function can do.',
    );
  }
  return Number(row.has_role) > 0
    ? notExamined(
        'Its account has no grant of its own to write, but it has a role, whose grants cannot all be read.',
        'Run SHOW GRANTS as that account, and check that it has only SELECT.',
      )
    : ok(
        'Its account has no grant to change tables or create objects. Functions that it may call were not examined.',
      );
}

const REACH = 'Check its host and port, and that the backend can reach them';

const ADVICE: Partial<Record<string, string>> = {
  connection_auth: 'Correct its user name and password',
  connection_unreachable: REACH,
  connection_timeout: REACH,
  ssl_failed: "Check its ssl settings against the server's certificate",
};

export function judgeConnection(
  source: Source,
  test: ConnectionTest,
): Examined {
  if (source.kind === 'queried' && !source.local) {
    return test.ok
      ? notExamined(
          `Only gateway "${source.runner}" can connect to it.`,
          'Refresh one of its dashboards to test the connection.',
        )
      : fault(
          test.message,
          'Start that gateway, with this source in its config.',
        );
  }
  if (test.ok) {
    return ok(test.message);
  }
  const advice = ADVICE[test.failure?.class ?? ''] ?? 'Check its settings';
  return fault(
    [test.message, test.failure?.detail].filter(Boolean).join(' '),
    `${advice}: see dataRefresh.sources.${source.name}.`,
  );
}
